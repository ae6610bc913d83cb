// `table` has the number of blobs, then each one's centre and the reciprocal of its squared reach, in samples.
fn field(at: vec3u) -> f32 {
  var total = 0.0;
  for (var blob = 0u; blob < u32(table[0]); blob++) {
    let first = 1u + 4u * blob;
    let offset = exact3(vec3f(at) - vec3f(table[first], table[first + 1u], table[first + 2u]));
    let squares = exact3(offset * offset);
    let fall = max(0.0, exact(1.0 - exact(exact(exact(squares.x + squares.y) + squares.z) * table[first + 3u])));
    total = exact(total + exact(exact(fall * fall) * fall));
  }
  return total;
}
