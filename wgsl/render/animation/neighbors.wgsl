// Visits the particles within REACH: by rows of cells, and within a cell by index.
//
// A row of cells is one run of places. Its particles are tried 32 at a time, several such words in one go, so that
// threads do their searching together and then only take bits.
// #include "common/bits.wgsl"
// #include "render/animation/others.wgsl"
// #include "render/animation/cells.wgsl"

// Where each bucket's particles start. Past the last bucket the places go on rising, as if the particles came again.
@group(0) @binding(8) var<storage> starts: array<u32>;

const FOUND_WORDS = 8u;

struct Neighbors {
  index: u32,
  own_place: u32,
  // The rows of cells that are left, and what is left of the present one.
  low: vec3i,
  high: vec3i,
  row: vec2i,
  next: u32,
  end: u32,
  // Each word has its first place, and a bit for each neighbour from there.
  word: vec2u,
  words: array<vec2u, FOUND_WORDS>,
  taken: u32,
  filled: u32,
}

fn open_next_row(near: ptr<function, Neighbors>) -> bool {
  if near.row.y > near.high.z {
    return false;
  }
  let bucket = bucket_of(vec3i(near.low.x, near.row));
  near.next = starts[bucket];
  near.end = starts[bucket + u32(near.high.x - near.low.x) + 1u];
  near.row = select(near.row + vec2i(1, 0), vec2i(near.low.y, near.row.y + 1), near.row.x == near.high.y);
  return true;
}

fn find_more(near: ptr<function, Neighbors>) {
  let centre = bitcast<vec3f>(points[near.own_place].xyz);
  let limit = exact(exact(f32(REACH)) * f32(REACH));
  let finite = starts[grid.buckets];
  near.taken = 0u;
  near.filled = 0u;
  while near.filled < FOUND_WORDS && (near.next < near.end || open_next_row(near)) {
    let first = min(near.next, near.next - finite);
    let tries = min(min(near.end - near.next, finite - first), 32u);
    var bits = 0u;
    for (var i = 0u; i < tries; i++) {
      let offset = bitcast<vec3f>(points[first + i].xyz) - centre;
      let squares = exact3(offset * offset);
      bits |= select(0u, 1u << i, exact(squares.x + squares.y) + squares.z <= limit);
    }
    bits &= ~select(0u, 1u << (near.own_place - first), near.own_place - first < 32u);
    near.next += tries;
    near.words[near.filled] = vec2u(first, bits);
    near.filled += u32(bits != 0u);
  }
}

fn neighbors(index: u32) -> Neighbors {
  var near: Neighbors;
  near.own_place = place_of(index);
  let centre = bitcast<vec3f>(points[near.own_place].xyz);
  let is_flat = starts[grid.buckets + SPARE_STARTS] == 0u;
  let reach = vec3f(SURE_REACH, SURE_REACH, select(SURE_REACH, 0.0, is_flat));
  near.low = cell_of(centre - reach);
  near.high = cell_of(centre + reach);
  near.row = near.low.yz;
  if !is_finite(centre) {
    near.row.y = near.high.z + 1;
  }
  find_more(&near);
  return near;
}

fn nextNeighbor(near: ptr<function, Neighbors>) -> bool {
  if near.word.y == 0u {
    if near.taken == FOUND_WORDS {
      find_more(near);
    }
    if near.taken == near.filled {
      return false;
    }
    near.word = near.words[near.taken];
    near.taken++;
  }
  near.index = index_for(near.word.x + lowest_bit(near.word.y));
  near.word.y &= near.word.y - 1u;
  return true;
}
