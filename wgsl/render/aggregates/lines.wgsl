// A thread walks one segment, and adds its line to the pixels that no other segment of that line has taken.
//
// Each line has a hash table of the blocks of 4×8 pixels that it has been in, with a bit for each pixel.
// #include "common/bits.wgsl"
// #include "render/aggregates/cells.wgsl"

@group(0) @binding(4) var<storage> ends: array<vec2u>;
// For each line: its first segment, and its table's first slot. One more entry marks the ends.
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

fn walk(pixel: ptr<function, vec2u>, lag: ptr<function, vec2u>, lengths: vec2u, direction: vec2u) {
  let whole = vec2u(2u * max(lengths.x, lengths.y));
  *lag += 2u * lengths;
  let moves = *lag >= whole;
  *lag -= select(vec2u(0u), whole, moves);
  *pixel += select(vec2u(0u), direction, moves);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item >= part.segments || ends[item].x == 0xffffffffu {
    return;
  }
  let line = line_of(part.first_segment + item);
  if REDUCTION != COUNT && !has_value(line) {
    return;
  }
  let table = vec2u(lines[line].y, lines[line + 1u].y - lines[line].y);
  // The walk is unsigned, since NVIDIA's driver 580 loses pixels when it uses abs and sign of signed vectors.
  let first = (vec2u(ends[item].x) >> vec2u(0u, 16u)) & vec2u(0xffffu);
  let last = (vec2u(ends[item].y) >> vec2u(0u, 16u)) & vec2u(0xffffu);
  let lengths = max(first, last) - min(first, last);
  let direction = select(vec2u(1u), vec2u(0xffffffffu), last < first);
  let steps = max(lengths.x, lengths.y);
  var pixel = first;
  // A segment that runs leftwards or downwards settles a tie the other way.
  var lag = vec2u(steps - u32(select(first.y < last.y, last.x < first.x, lengths.x == steps)));
  // The segment before has taken the pixel where they meet.
  let is_continued = item > 0u && part.first_segment + item > lines[line].x && continues(item);
  var step = 0u;
  if is_continued {
    walk(&pixel, &lag, lengths, direction);
    step++;
  }
  // All threads take their blocks together, and walk between whiles.
  while step <= steps {
    let block = pixel / BLOCK;
    var wanted = 0u;
    for (; step <= steps && all(pixel / BLOCK == block); step++) {
      wanted |= 1u << (pixel.x % BLOCK.x + BLOCK.x * (pixel.y % BLOCK.y));
      walk(&pixel, &lag, lengths, direction);
    }
    take_pixels(line, table, block, wanted);
  }
}
