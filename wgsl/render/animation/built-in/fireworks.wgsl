// `table` has four values per circle: its firework's centre, then its own start.

// The largest float32 whose rounded square root is 0.25. `sqrt` itself differs between adapters.
const REACH_SQUARED = 0x1.000002p-4f;

fn advance(before: Particle, index: u32) -> Particle {
  let centre = vec2f(table[4u * index], table[4u * index + 1u]);
  let start = vec2f(table[4u * index + 2u], table[4u * index + 3u]);
  let moved = exact2(before.position.xy + exact2(before.velocity.xy * DT));
  let offset = moved - centre;
  let squares = exact2(offset * offset);
  var spark = before;
  spark.position = vec3f(select(moved, start, squares.x + squares.y > REACH_SQUARED), before.position.z);
  return spark;
}
