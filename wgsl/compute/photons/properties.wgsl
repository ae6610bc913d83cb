// #include <layout>

@group(0) @binding(12) var<storage> tables: array<vec2f>;
@group(0) @binding(13) var<uniform> materials: array<Material, MAX_KINDS>;
@group(0) @binding(14) var<uniform> surfaces: array<Surface, MAX_KINDS>;

// Returns a table's value, which is linear between its points and constant beyond its ends.
fn look_up(table: u32, x: f32) -> f32 {
  var low = table + 1u;
  var high = table + u32(tables[table].x);
  while high - low > 1u {
    let middle = (low + high) / 2u;
    if tables[middle].x <= x {
      low = middle;
    } else {
      high = middle;
    }
  }
  let start = tables[low];
  let end = tables[high];
  if x >= end.x || x <= start.x {
    return select(start.y, end.y, x >= end.x);
  }
  // Weighing both ends loses nothing where one value is a billion times the other.
  return dot(vec2f(end.x - x, x - start.x) / (end.x - start.x), vec2f(start.y, end.y));
}

// Returns a surface's chances to absorb, to detect, to reflect diffusely and to reflect specularly.
fn chances_at(surface: Surface, wavelength: f32) -> vec4f {
  var chances: vec4f;
  for (var i = 0u; i < 4u; i++) {
    chances[i] = look_up(surface.chances[i], wavelength);
  }
  return chances;
}
