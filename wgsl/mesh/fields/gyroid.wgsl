// `table` has a sine and a cosine for each step along an axis. `sin` itself differs between adapters.
fn field(at: vec3u) -> f32 {
  let sines = vec4f(table[2u * at.x], table[2u * at.y], table[2u * at.z], 0.0);
  let terms = exact4(sines * vec4f(table[2u * at.y + 1u], table[2u * at.z + 1u], table[2u * at.x + 1u], 0.0));
  return exact(terms.x + terms.y) + terms.z;
}
