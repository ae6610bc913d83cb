// A thread walks one segment, and adds its line to the pixels that no other segment of that line has taken.
//
// Each line has a hash table of the blocks of 4×8 pixels that it has been in, with a bit for each pixel. A line that
// moves right with every segment, as a short time series does, needs none: it can only meet itself at a joint.
// #include "common/bits.wgsl"
// #include "render/aggregates/cells.wgsl"

@group(0) @binding(4) var<storage> ends: array<vec2u>;
// Each line's first segment, and its table's first slot. One more entry marks the ends.
@group(0) @binding(6) var<storage> lines: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(8) var<uniform> part: SegmentJob;

// The key is 1 more than the block's number.
struct Slot { key: atomic<u32>, taken: atomic<u32> }

const BLOCK = vec2u(4u, 8u);

fn line_of(segment: u32) -> u32 {
  var low = 0u;
  var high = job.chunk_rows;
  while high - low > 1u {
    let middle = (low + high) / 2u;
    let is_before = lines[middle].x <= segment;
    low = select(low, middle, is_before);
    high = select(middle, high, is_before);
  }
  return low;
}

// `table` is the line's first slot and the number of its slots.
fn take_pixels(line: u32, table: vec2u, block: vec2u, wanted: u32) {
  let key = 1u + block.y * ((job.size.x + BLOCK.x - 1u) / BLOCK.x) + block.x;
  var place = min(u32(f32((key * 0x9e3779b1u) >> 8u) * 0x1p-24 * f32(table.y)), table.y - 1u);
  loop {
    let found = atomicCompareExchangeWeak(&slots[table.x + place].key, 0u, key);
    if found.exchanged || found.old_value == key {
      break;
    }
    place += u32(found.old_value != 0u);
    place = select(place, 0u, place == table.y);
  }
  for (var bits = wanted & ~atomicOr(&slots[table.x + place].taken, wanted); bits != 0u; bits &= bits - 1u) {
    let bit = lowest_bit(bits);
    add_row(line, BLOCK * block + vec2u(bit % BLOCK.x, bit / BLOCK.x));
  }
}

fn continues(item: u32) -> bool {
  let before = ends[item - 1u];
  return before.x != 0xffffffffu && before.y == ends[item].x;
}

// The walk is unsigned, since NVIDIA's driver 580 loses pixels when it uses abs and sign of signed vectors.
struct Walk { pixel: vec2u, lengths: vec2u, direction: vec2u, lag: vec2u, steps: u32 }

fn walk_of(item: u32) -> Walk {
  let first = (vec2u(ends[item].x) >> vec2u(0u, 16u)) & vec2u(0xffffu);
  let last = (vec2u(ends[item].y) >> vec2u(0u, 16u)) & vec2u(0xffffu);
  let lengths = max(first, last) - min(first, last);
  let steps = max(lengths.x, lengths.y);
  // A segment that runs leftwards or downwards settles a tie the other way.
  let lag = steps - u32(select(first.y < last.y, last.x < first.x, lengths.x == steps));
  return Walk(first, lengths, select(vec2u(1u), vec2u(0xffffffffu), last < first), vec2u(lag), steps);
}

fn advance(walk: ptr<function, Walk>) {
  let whole = vec2u(2u * walk.steps);
  walk.lag += 2u * walk.lengths;
  let moves = walk.lag >= whole;
  walk.lag -= select(vec2u(0u), whole, moves);
  walk.pixel += select(vec2u(0u), walk.direction, moves);
}

// Walks a segment block by block. All threads take their blocks together, and walk in between.
fn add_by_table(line: u32, table: vec2u, start: Walk, first_step: u32) {
  var walk = start;
  var step = first_step;
  while step <= walk.steps {
    let block = walk.pixel / BLOCK;
    var wanted = 0u;
    for (; step <= walk.steps && all(walk.pixel / BLOCK == block); step++) {
      wanted |= 1u << (walk.pixel.x % BLOCK.x + BLOCK.x * (walk.pixel.y % BLOCK.y));
      advance(&walk);
    }
    take_pixels(line, table, block, wanted);
  }
}

// The steps that a segment takes in the column of its first pixel, or of its last, besides that pixel.
fn steps_in_first_column(walk: Walk) -> u32 {
  return (2u * walk.steps - 1u - walk.lag.x) / (2u * walk.lengths.x);
}

fn steps_in_last_column(walk: Walk) -> u32 {
  return walk.lag.x / (2u * walk.lengths.x);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = part.lead + item_number(invocation);
  if item >= part.segments || ends[item].x == 0xffffffffu {
    return;
  }
  let line = line_of(part.first_segment + item);
  if REDUCTION != COUNT && !has_value(line) {
    return;
  }
  let table = vec2u(lines[line].y, lines[line + 1u].y - lines[line].y);
  var walk = walk_of(item);
  // The segment before has taken the pixel where they meet, and more where this one turns back along its column.
  var taken = 0u;
  if part.first_segment + item > lines[line].x && continues(item) {
    let before = walk_of(item - 1u);
    taken = 1u;
    if table.y == 0u && before.direction.y != walk.direction.y {
      taken += min(steps_in_last_column(before), steps_in_first_column(walk));
    }
  }
  for (var step = 0u; step < taken; step++) {
    advance(&walk);
  }
  if table.y > 0u {
    add_by_table(line, table, walk, taken);
    return;
  }
  for (var step = taken; step <= walk.steps; step++) {
    add_row(line, walk.pixel);
    advance(&walk);
  }
}
