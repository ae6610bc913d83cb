// Each thread makes one sample: the solids along its ray from the nearest, each in its light. A pixel's first thread
// then adds its samples in order.
// #include "common/floats.wgsl"
// #include "render/solids/occlusion.wgsl"

@group(0) @binding(0) var<uniform> job: TraceJob;
@group(0) @binding(7) var<storage, read_write> pixels: array<u32>;

const SEE_THROUGH = 1.0 / 1024.0;
// The key light's radius, in radians.
const SOFTNESS = 0.1;
const GLINT = 0.3;

fn lit(surface: Surface, hit: Hit, first: u32) -> vec3f {
  let normal = surface.normal;
  let facing = max(inner(normal, job.key), 0.0);
  var open = 1.0;
  var sun = 1.0;
  if is_opaque(hit.solid) {
    let size = abs(surface.position);
    let start = along(surface.position, surface.outward, 0x1p-17 * exact(max(max(size.x, size.y), size.z) + abs(hit.distance)));
    // A normal plus a uniform point on the unit sphere is a direction weighted by its cosine.
    open = open_share(start, hit.solid, normal, 0.998, job.reach, first, job.occlusion_rays);
    sun = exact(0.2 + exact(0.8 * open));
    if job.shadow_rays > 0u && facing > 0.0 {
      sun = open_share(start, hit.solid, job.key, SOFTNESS, ENDLESS, first + job.samples * job.occlusion_rays, job.shadow_rays);
    }
  }
  var glint = max(inner(normal, job.halfway), 0.5);
  for (var turn = 0; turn < 6; turn++) {
    glint = exact(glint * glint);
  }
  let ambient = inner(job.strengths.xyz, vec3f(1.0, inner(normal, job.up), max(inner(normal, job.toward), 0.0)));
  let light = exact(exact(exact(ambient * open) * exact(0.4 + exact(0.6 * open))) + exact(exact(job.strengths.w * facing) * sun));
  // Light adds in the squares of the stored levels, which is nearly how a screen shows them.
  let squares = min(exact3(exact3(exact3(surface.color.rgb * surface.color.rgb) * light) + exact(exact(GLINT * glint) * sun)), vec3f(1.0));
  return vec3f(root(squares.r), root(squares.g), root(squares.b));
}

// Returns one sample's premultiplied colour.
fn sample_color(ray: Ray, first: u32) -> vec4f {
  var total = vec4f(0.0);
  var through = 1.0;
  var hit = Hit(select(-ENDLESS, 0.0, job.is_perspective == 1u), NO_SOLID);
  // The first search wants one hit, which is usually opaque, and each later one wants more.
  var wanted = 0u;
  var found = 0u;
  for (var next = 0u; through > SEE_THROUGH; next++) {
    if next == wanted {
      wanted = clamp(4u * wanted, 1u, MOST_HITS);
      found = next_hits(ray, hit, wanted);
      sort_hits(found);
      next = 0u;
    }
    if next == found {
      break;
    }
    hit = hits[next];
    let surface = surface_of(ray, hit.solid, hit.distance);
    var color = saturate(surface.color.rgb);
    if job.is_lit == 1u {
      color = lit(surface, hit, first);
    }
    let weight = exact(through * saturate(surface.color.a));
    total = exact4(total + exact4(vec4f(color, 1.0) * weight));
    through = exact(through - weight);
  }
  return exact4(total + exact4(job.background * through));
}

// Bits 0, 2, 4 and 6, side by side.
fn even_bits(value: u32) -> u32 {
  return (value & 1u) | ((value >> 1u) & 2u) | ((value >> 2u) & 4u) | ((value >> 3u) & 8u);
}

// Pixels are numbered square by square, and in Morton order within one, so that threads which run together meet the
// same solids.
fn pixel_at(number: u32) -> vec2u {
  let square = number / (STRIP_ROWS * STRIP_ROWS);
  let across = (job.width + STRIP_ROWS - 1u) / STRIP_ROWS;
  let strip = (square / across / job.phases) * job.period + job.first_phase + (square / across) % job.phases;
  return STRIP_ROWS * vec2u(square % across, strip) + vec2u(even_bits(number), even_bits(number >> 1u));
}

var<workgroup> colors: array<vec4f, TRACE_THREADS>;

@compute @workgroup_size(TRACE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  let pixel = pixel_at((group.y * grid.x + group.x) * (TRACE_THREADS / job.samples) + thread / job.samples);
  let sample = thread % job.samples;
  let is_inside = pixel.x < job.width && pixel.y < job.rows;
  if is_inside {
    let row = job.band_top + pixel.y;
    let first = MOST_SAMPLES + (PATTERN_SIDE * (row % PATTERN_SIDE) + pixel.x % PATTERN_SIDE) * job.samples * (job.occlusion_rays + job.shadow_rays);
    let place = exact2(vec2f(vec2u(pixel.x, row)) + table[sample].xy);
    var ray = Ray(along(along(job.corner, job.across, place.x), job.down, place.y), -job.toward);
    if job.is_perspective == 1u {
      ray = Ray(job.eye, normalized(exact3(ray.origin - job.eye)));
    }
    colors[thread] = sample_color(ray, first + sample);
  }
  workgroupBarrier();
  if !is_inside || sample > 0u {
    return;
  }
  var total = vec4f(0.0);
  for (var i = 0u; i < job.samples; i++) {
    total = exact4(total + colors[thread + i]);
  }
  let share = bitcast<f32>((127u - firstTrailingBit(job.samples)) << 23u);
  if job.is_stacked == 1u {
    put_floats(pixel.y * job.width + pixel.x, total * share);
    return;
  }
  let color = vec4f(total.rgb * exact_reciprocal(max(total.a, 1e-20)), total.a * share);
  pixels[pixel.y * job.width + pixel.x] = pack4xU8(vec4u(exact4(exact4(saturate(exact4(color)) * 255.0) + 0.5)));
}
