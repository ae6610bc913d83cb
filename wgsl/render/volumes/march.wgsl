// Each thread follows one pixel's ray through one part of the volume, and leaps the bricks that can add nothing.
// #include "common/ground.wgsl"
// #include "common/workgroups.wgsl"
// #include "render/volumes/sampling.wgsl"

@group(0) @binding(2) var<storage> bricks: array<u32>;
@group(0) @binding(3) var<storage> table: array<vec4f>;
@group(0) @binding(4) var<storage> limits: array<f32>;
// What is carried between parts: premultiplied light, or in x the greatest level plus 1.
@group(0) @binding(5) var<storage, read_write> gathered: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> pixels: array<u32>;

fn color_of(level: u32) -> vec4f {
  return table[u32(clamp(exact(exact(f32(level) - job.table_low) * job.table_factor), 0.0, f32(TABLE_SIZE - 1u)))];
}

fn inner(a: vec3f, b: vec3f) -> f32 {
  let terms = exact3(a * b);
  return exact(exact(terms.x + terms.y) + terms.z);
}

fn shaded(color: vec3f, gradient: vec3f) -> vec3f {
  let normal = vec3f(inner(gradient, job.right), inner(gradient, job.up), inner(gradient, job.toward));
  let inverse = exact_inverse_sqrt(exact(inner(normal, normal) + FLAT * FLAT));
  let facing = min(exact(exact(abs(inner(normal, job.light)) + EVEN * FLAT) * inverse), 1.0);
  var glint = max(exact(abs(inner(normal, job.halfway)) * inverse), 0.25);
  for (var turn = 0; turn < 5; turn++) {
    glint = exact(glint * glint);
  }
  return min(exact3(exact3(color * exact(AMBIENT + exact(DIFFUSE * facing))) + exact(GLINT * glint)), vec3f(1.0));
}

// How many more steps a ray takes before it can leave a box. `inverse` is 1 over its step.
fn steps_within(position: vec3f, inverse: vec3f, low: vec3f, high: vec3f) -> f32 {
  let steps = max((low - position) * inverse, (high - position) * inverse);
  return min(min(steps.x, steps.y), min(steps.z, 0x1p24));
}

fn march(start: vec3f, step: vec3f, limit: f32, before: vec4f) -> vec4f {
  let inverse = 1.0 / select(step, vec3f(0x1p-40), abs(step) < vec3f(0x1p-40));
  let low = vec3f(0.0, 0.0, f32(job.part.x)) - 1.0;
  let high = vec3f(vec3u(job.size.xy, job.part.y)) + 1.0;
  let last = min(min(job.samples.y, ceil(limit) - 1.0), steps_within(start, inverse, low, high));
  let across = (job.size.xy + BRICK - 1u) / BRICK;
  var light = before;
  for (var number = max(job.samples.x, floor(-steps_within(start, -inverse, low, high))); number <= last && light.a < 1.0 - SEE_THROUGH; number += 1.0) {
    let position = exact3(start + exact3(step * number));
    let given = vec3i(floor(clamp(position * 256.0, vec3f(-0x1p30), vec3f(0x1p30))));
    let spot = within_centres(given);
    let plane = spot.z >> 8u;
    if any(given < vec3i(-128)) || any(given >= vec3i(256u * job.size.xyz) - 128) || plane < job.part.x || plane >= job.part.y {
      continue;
    }
    let brick = spot / (256u * BRICK);
    let range = (vec2u(bricks[(brick.z * across.y + brick.y) * across.x + brick.x]) >> vec2u(0u, 16u)) & vec2u(0xffffu);
    if range.y < select(u32(light.x), job.visible.x, IS_LIT) || range.x > job.visible.y {
      let corner = vec3f(BRICK * brick);
      number += floor(max(steps_within(position, inverse, corner + 0.03, corner + f32(BRICK) - 0.03), 0.0));
      continue;
    }
    if HAS_GAPS && nearest_level(spot) == 0u {
      continue;
    }
    var level: u32;
    if ARE_LABELS {
      level = nearest_level(spot);
    } else {
      level = mixed_level(spot);
    }
    if !IS_LIT {
      light.x = max(light.x, f32(level + 1u));
      continue;
    }
    let color = color_of(level);
    if color.a > 0.0 {
      light = exact4(light + exact4(exact(exact(1.0 - light.a) * color.a) * vec4f(shaded(color.rgb, gradient_at(spot)), 1.0)));
    }
  }
  return light;
}

@compute @workgroup_size(TILE * TILE)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tiles_across = (job.width + TILE - 1u) / TILE;
  let tile = workgroup_number(id, grid);
  // Each 32 threads take 8×4 pixels, whose rays stay together.
  let in_tile = vec2u(thread % 8u + 8u * ((thread / 32u) % 2u), (thread / 8u) % 4u + 4u * (thread / 64u));
  let place = TILE * vec2u(tile % tiles_across, tile / tiles_across) + in_tile;
  if place.x >= job.width || place.y >= job.rows {
    return;
  }
  let pixel = (job.first_row + place.y - job.band_top) * job.width + place.x;
  let offset = vec2f(place + vec2u(0u, job.first_row)) + 0.5 - job.middle;
  let aside = exact3(exact3(job.across * exact(offset.x)) + exact3(job.down * exact(offset.y)));
  let step = exact3(job.step + exact3(aside * job.spread));
  var light = vec4f(0.0);
  if job.sweep < 2u {
    light = gathered[pixel];
  }
  var limit = 0x1p30;
  if job.has_limits == 1u {
    limit = limits[pixel];
  }
  if job.sweep != u32(step.z >= 0.0) {
    light = march(exact3(job.centre + aside), step, limit, light);
  }
  if job.is_last == 0u {
    gathered[pixel] = light;
    return;
  }
  if !IS_LIT && light.x > 0.0 {
    let color = color_of(u32(light.x) - 1u);
    light = exact4(vec4f(color.rgb, 1.0) * color.a);
  }
  put_on_ground(pixel, light);
}
