// `table` has a sine and a cosine for each step along an axis. `sin` itself differs between adapters.
fn field(at: vec3u) -> f32 {
  let sines = vec3f(table[2u * at.x], table[2u * at.y], table[2u * at.z]);
  let terms = exact3(sines * vec3f(table[2u * at.y + 1u], table[2u * at.z + 1u], table[2u * at.x + 1u]));
  return exact(terms.x + terms.y) + terms.z;
}
