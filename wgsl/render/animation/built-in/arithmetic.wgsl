// src/scene/circles/built-in/arithmetic.ts has the same steps for the CPU.

fn plus(start: vec2f, change: vec2f, factor: f32) -> vec2f {
  return exact2(exact2(start) + exact2(exact2(change) * factor));
}

fn square_of(offset: vec2f) -> f32 {
  let squares = exact2(offset * offset);
  return exact(squares.x + squares.y);
}
