// A thread's 2×2 pixels: how they start, when they are finished, and where they go.
// #include <threads>
// #include "common/exact.wgsl"
// #include "common/floats.wgsl"

// The band's quads, carried between slices of circles.
@group(0) @binding(6) var<storage, read_write> carry: array<vec4f>;
// The quads of each layer of each crowded tile.
@group(0) @binding(7) var<storage, read_write> layers: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> pixels: array<u32>;

// Each pixel has the colour gathered so far, and in w the transmittance to whatever lies behind.
alias Quad = array<vec4f, 4>;

const CLEAR = vec4f(0.0, 0.0, 0.0, 1.0);
const CLEAR_QUAD = Quad(CLEAR, CLEAR, CLEAR, CLEAR);
const QUADS_ACROSS = TILE / 2u;

// Below this transmittance, what lies behind can move a colour from 0 to 2 by less than half a level.
const OPAQUE = 1.0 / 1024.0;

// Every 32 threads take 8×4 quads, so that threads which run together meet the same circles.
fn quad_in_tile(thread: u32) -> vec2u {
  return vec2u((thread & 7u) | ((thread >> 2u) & 8u), ((thread >> 3u) & 3u) | ((thread >> 4u) & 12u));
}

// Returns a tile's top left corner, in the band's pixels.
fn tile_corner(tile: u32) -> vec2u {
  return vec2u(tile % job.tiles.x, tile / job.tiles.x) * TILE;
}

fn is_open(quad: Quad) -> bool {
  return max(max(quad[0].w, quad[1].w), max(quad[2].w, quad[3].w)) > OPAQUE;
}

// The index of a quad's first pixel in `carry` or `layers`. The others follow THREADS apart.
fn quad_slot(block: u32, thread: u32) -> u32 {
  return block * 4u * THREADS + thread;
}

fn begin_quad(tile: u32, thread: u32) -> Quad {
  if job.is_first_slice == 1u {
    return CLEAR_QUAD;
  }
  let at = quad_slot(tile, thread);
  return Quad(carry[at], carry[at + THREADS], carry[at + 2u * THREADS], carry[at + 3u * THREADS]);
}

// Lays `front` over `back`. Unlike the colours of circles, these may have any number of bits.
fn over(front: vec4f, back: vec4f) -> vec4f {
  return vec4f(front.rgb, 0.0) + exact4(front.w * back);
}

fn to_rgba(gathered: vec4f, background: vec4f) -> u32 {
  let total = over(gathered, background);
  var color = vec4f(total.rgb, 1.0);
  if IS_TRANSPARENT == 1u {
    // Light needs as much opacity as it takes to carry its colour.
    let alpha = max(exact(1.0 - total.w), min(max(total.r, max(total.g, total.b)), 1.0));
    color = select(vec4f(0.0), vec4f(total.rgb * exact_reciprocal(alpha), alpha), alpha > 0x1p-24);
  }
  // Adding 2²³ rounds to a whole number and leaves it in the low byte, under the bits of 2²³ itself.
  let levels = bitcast<vec4u>(exact4(saturate(color) * 255.0) + 0x1p23);
  return dot(levels, vec4u(1u, 0x100u, 0x10000u, 0x1000000u)) - bitcast<u32>(0x1p23f);
}

fn put_pixel(pixel: u32, gathered: vec4f, background: vec4f) {
  if IS_STACKED == 1u {
    put_floats(pixel, vec4f(select(gathered.rgb, min(gathered.rgb, vec3f(1.0)), IS_ADDED == 1u), 1.0 - gathered.w));
  } else {
    pixels[pixel] = to_rgba(gathered, background);
  }
}

fn write_pair(at: vec2u, left: vec4f, right: vec4f) {
  let row = job.band_top + at.y;
  let background = exact4(job.background + exact4(job.background_step * f32(row + 1u)));
  let inside = vec2u(at.x, at.x + 1u) < select(vec2u(0u), job.picture.xx, row < job.picture.y);
  if inside.x {
    put_pixel(at.y * job.picture.x + at.x, left, background);
  }
  if inside.y {
    put_pixel(at.y * job.picture.x + at.x + 1u, right, background);
  }
}

fn end_quad(tile: u32, thread: u32, quad: Quad) {
  if job.is_last_slice == 0u {
    let at = quad_slot(tile, thread);
    carry[at] = quad[0];
    carry[at + THREADS] = quad[1];
    carry[at + 2u * THREADS] = quad[2];
    carry[at + 3u * THREADS] = quad[3];
    return;
  }
  let corner = tile_corner(tile) + 2u * quad_in_tile(thread);
  write_pair(corner, quad[0], quad[1]);
  write_pair(corner + vec2u(0u, 1u), quad[2], quad[3]);
}
