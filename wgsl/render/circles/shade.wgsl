// Each workgroup blends one tile's circles, nearest first, until none is left or nothing more can show.
//
// Circles pass through workgroup memory THREADS at a time. Bit masks of the columns and rows that they touch let
// each thread visit only those whose box holds its quad. A crowded tile is left to one workgroup per layer of
// circles, and join.wgsl stacks their results.
//
// Workgroup memory is nearly spent: on an H100, 1 KB more makes tiny circles 15% slower to shade.
// #include <layout>
// #include <transpose>
// #include <shading>
// #include <candidates>
// #include "common/bits.wgsl"
// #include "common/workgroups.wgsl"
// #include "render/circles/crowds.wgsl"
// #include "render/circles/geometry.wgsl"
// #include "render/circles/quad.wgsl"

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> circles: array<Circle>;
@group(0) @binding(4) var<storage> crowds: Crowds;

alias Counter = u32;

const WORDS = THREADS / 32u;

// x and y are the centre; the rest is up to the shading.
var<workgroup> shapes: array<vec4f, THREADS>;
var<workgroup> paints: array<Paint, THREADS>;
// The masks of every 32 staged circles: a word for each of the 16 columns of quads, then for each of the 16 rows.
var<workgroup> lines: array<u32, THREADS>;
var<workgroup> last_open_batch: atomic<u32>;

// Stages a circle, and returns the columns and rows of quads that it touches.
fn stage(thread: u32, corner: vec2u, circle: Circle) -> u32 {
  let whole = pixel_box(circle);
  let box = intersect(Box(whole.low - vec2i(corner), whole.high - vec2i(corner)), Box(vec2i(0), vec2i(i32(TILE) - 1)));
  if is_empty(box) {
    return 0u;
  }
  let splat = make_splat(circle);
  // A large circle's box reaches many tiles that the circle does not.
  let top_left = sample_point(corner);
  let bottom_right = sample_point(corner + TILE - 1u);
  let nearest = clamp(splat.shape.xy, vec2f(top_left.x, bottom_right.y), vec2f(bottom_right.x, top_left.y));
  let squares = squared_offsets(splat.shape.xy, nearest);
  if squares.x + squares.y > splat.shape.z {
    return 0u;
  }
  shapes[thread] = splat.shape;
  paints[thread] = splat.paint;
  let spans = (vec2u(2u) << (vec2u(box.high) / 2u)) - (vec2u(1u) << (vec2u(box.low) / 2u));
  return spans.x | (spans.y << QUADS_ACROSS);
}

fn squared_offsets(centre: vec2f, samples: vec2f) -> vec2f {
  let offsets = centre - samples;
  return exact2(offsets * offsets);
}

// Weights and colours have 12 significant bits each. Their products are exact, so fusing them changes nothing.
fn blend(gathered: vec4f, source: vec4f) -> vec4f {
  let weight = bitcast<f32>(bitcast<u32>(gathered.w * source.a) & 0xfffff000u);
  return gathered + weight * vec4f(source.rgb, f32(IS_ADDED) - 1.0);
}

fn staged_over(word: u32, place: vec2u) -> u32 {
  return lines[32u * word + place.x] & lines[32u * word + QUADS_ACROSS + place.y];
}

// Returns whether the quad is still open. `xs` and `ys` are where its columns and rows are sampled.
fn blend_staged(quad: ptr<function, Quad>, place: vec2u, xs: vec2f, ys: vec2f) -> bool {
  var words_left = 0u;
  for (var word = 0u; word < WORDS; word++) {
    words_left |= select(0u, 1u << word, staged_over(word, place) != 0u);
  }
  // One loop goes over words and bits together, so that neighbouring threads need not be on the same word.
  var word = 0u;
  var bits = 0u;
  var open = true;
  while open && (bits | words_left) != 0u {
    if bits == 0u {
      word = lowest_bit(words_left);
      words_left &= words_left - 1u;
      bits = staged_over(word, place);
    }
    let staged = 32u * word + lowest_bit(bits);
    bits &= bits - 1u;
    let splat = Splat(shapes[staged], paints[staged]);
    let dx2 = squared_offsets(splat.shape.xx, xs);
    let dy2 = squared_offsets(splat.shape.yy, ys);
    quad[0] = blend(quad[0], fragment(splat, vec2f(xs.x, ys.x), dx2.x + dy2.x));
    quad[1] = blend(quad[1], fragment(splat, vec2f(xs.y, ys.x), dx2.y + dy2.x));
    quad[2] = blend(quad[2], fragment(splat, vec2f(xs.x, ys.y), dx2.x + dy2.y));
    quad[3] = blend(quad[3], fragment(splat, vec2f(xs.y, ys.y), dx2.y + dy2.y));
    open = is_open(*quad);
  }
  return open;
}

fn blend_chunks(thread: u32, tile: u32, first_chunk: u32, end_chunk: u32, start: Quad, starts_open: bool) -> Quad {
  let corner = tile_corner(tile) + vec2u(0u, job.band_top);
  let place = quad_in_tile(thread);
  let first = sample_point(corner + 2u * place);
  let last = sample_point(corner + 2u * place + 1u);
  var quad = start;
  var open = starts_open;
  var batch = 0u;
  atomicStore(&last_open_batch, 0u);

  for (var chunk = first_chunk; chunk < max(end_chunk, 1u); chunk += WINDOW_CHUNKS) {
    let window = Window(tile_corner(tile), chunk, end_chunk);
    let candidates = open_window(thread, window);
    for (var done = 0u; done < candidates; done += THREADS) {
      var touched = 0u;
      if done + thread < candidates {
        touched = stage(thread, corner, circles[candidate_index(window, done + thread)]);
      }
      lines[thread] = transpose_bits(thread, touched);
      workgroupBarrier();
      if open {
        open = blend_staged(&quad, place, vec2f(first.x, last.x), vec2f(first.y, last.y));
      }
      if done + THREADS >= candidates && chunk + WINDOW_CHUNKS >= end_chunk {
        return quad;
      }
      batch++;
      if open {
        atomicStore(&last_open_batch, batch);
      }
      if workgroupUniformLoad(&last_open_batch) != batch {
        return quad;
      }
    }
  }
  return quad;
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  // The layers of crowded tiles take longest, so they come first.
  let group = workgroup_number(id, grid);
  let is_layer = group < job.crowd_slots * job.layers;
  var tile = group - job.crowd_slots * job.layers;
  var first_chunk = 0u;
  var end_chunk = job.chunks;
  if is_layer {
    let entry = crowds.tiles[group / job.layers];
    if entry == 0u {
      return;
    }
    tile = entry - 1u;
    first_chunk = (group % job.layers) * (LAYER_SIZE / job.chunk_size);
    end_chunk = min(first_chunk + LAYER_SIZE / job.chunk_size, job.chunks);
  } else if tile >= job.tiles.x * job.tiles.y || (job.layers > 1u && crowds.votes[tile] > job.vote_limit) {
    return;
  }

  // A layer starts clear, but skips the quads that nearer slices have closed.
  var quad = begin_quad(tile, thread);
  let open = is_open(quad);
  if is_layer {
    quad = CLEAR_QUAD;
  }
  quad = blend_chunks(thread, tile, first_chunk, end_chunk, quad, open);

  if is_layer {
    let at = quad_slot(group, thread);
    layers[at] = quad[0];
    layers[at + THREADS] = quad[1];
    layers[at + 2u * THREADS] = quad[2];
    layers[at + 3u * THREADS] = quad[3];
  } else {
    end_quad(tile, thread, quad);
  }
}
