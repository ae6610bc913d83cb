// A thin film between two clear media. Complex numbers are vec2f.
// #include "compute/photons/random.wgsl"

const ONE = vec2f(1.0, 0.0);

fn times(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn over(a: vec2f, b: vec2f) -> vec2f {
  return times(a, vec2f(b.x, -b.y)) / dot(b, b);
}

// The root in the upper half plane, without a subtraction that could cancel.
fn root(a: vec2f) -> vec2f {
  let larger = sqrt(0.5 * (length(a) + abs(a.x)));
  let smaller = 0.5 * a.y / max(larger, 1e-20);
  return select(vec2f(smaller, larger), vec2f(larger, smaller), a.x >= 0.0);
}

// The chances of reflection and of transmission. `turns` is the film's thickness in wavelengths.
fn film_response(before: f32, film: vec2f, beyond: f32, turns: f32, cosine: f32, is_s: bool) -> vec2f {
  let along = before * before * (1.0 - cosine * cosine) * ONE;
  var inner = times(film, film) - along;
  // At the film's own critical angle the formula is 0/0, though its limit is smooth.
  inner = select(inner, 1e-5 * ONE, length(inner) < 1e-5);
  let q2 = root(inner);
  let y1 = before * cosine * ONE / select(before * before, 1.0, is_s);
  let y2 = select(over(q2, times(film, film)), q2, is_s);
  let y3 = root(beyond * beyond * ONE - along) / select(beyond * beyond, 1.0, is_s);
  let r12 = over(y1 - y2, y1 + y2);
  let r23 = over(y2 - y3, y2 + y3);
  let phase = TAU * (fract(turns * q2.x + 0.5) - 0.5);
  let crossing = exp(max(-TAU * turns * q2.y, -40.0)) * vec2f(cos(phase), sin(phase));
  let echo = times(r23, times(crossing, crossing));
  let echoes = ONE + times(r12, echo);
  let reflected = over(r12 + echo, echoes);
  let transmitted = over(times(times(ONE + r12, ONE + r23), crossing), echoes);
  let reflectance = min(1.0, dot(reflected, reflected));
  // Rounding must not make a clear film absorb.
  if film.y == 0.0 || turns == 0.0 {
    return select(vec2f(1.0, 0.0), vec2f(reflectance, 1.0 - reflectance), y3.x > 0.0);
  }
  return vec2f(reflectance, min(1.0 - reflectance, y3.x / y1.x * dot(transmitted, transmitted)));
}
