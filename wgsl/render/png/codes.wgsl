// One workgroup builds the strip's Huffman code and writes the header of its deflate block.
// #include <layout>
// #include <threads>
// #include "render/png/output.wgsl"

// The symbols' counts, which this kernel leaves zeroed for the next strip.
@group(0) @binding(3) var<storage, read_write> histogram: array<u32, SYMBOLS>;
// Each symbol's code with its first bit lowest, and its length in the high 16 bits.
@group(0) @binding(4) var<storage, read_write> codes: array<u32, SYMBOLS>;

var<workgroup> counts: array<u32, SYMBOLS>;
var<workgroup> ranks: array<u32, SYMBOLS>;
var<workgroup> lengths: array<u32, SYMBOLS>;
// Nodes of the tree: the symbols in use from rarest to commonest, then the joins in the order they were made.
var<workgroup> weights: array<u32, 2u * SYMBOLS>;
var<workgroup> parents: array<u32, 2u * SYMBOLS>;
var<workgroup> total: atomic<u32>;
var<workgroup> used: atomic<u32>;
var<workgroup> longest: atomic<u32>;

fn rank_among_used(symbol: u32) -> u32 {
  var rank = 0u;
  for (var other = 0u; other < SYMBOLS; other++) {
    let is_rarer = counts[other] < counts[symbol] || (counts[other] == counts[symbol] && other < symbol);
    rank += u32(counts[other] > 0u && is_rarer);
  }
  return rank;
}

// Leaves and joins are each in rising order, so the lightest node is at the head of one or the other.
fn build_tree(leaves: u32) {
  var leaf = 0u;
  var join = leaves;
  for (var made = leaves; made < 2u * leaves - 1u; made++) {
    var weight = 0u;
    for (var child = 0u; child < 2u; child++) {
      let is_leaf = leaf < leaves && (join == made || weights[leaf] <= weights[join]);
      let node = select(join, leaf, is_leaf);
      leaf += u32(is_leaf);
      join += u32(!is_leaf);
      weight += weights[node];
      parents[node] = made;
    }
    weights[made] = weight;
  }
}

fn depth(leaf: u32, leaves: u32) -> u32 {
  var steps = 0u;
  for (var node = leaf; node != 2u * leaves - 2u; node = parents[node]) {
    steps++;
  }
  return steps;
}

// Deflate numbers codes by length, then by symbol.
fn canonical_code(symbol: u32) -> u32 {
  let length = lengths[symbol];
  var before = 0u;
  for (var other = 0u; other < SYMBOLS; other++) {
    let is_before = lengths[other] < length || (lengths[other] == length && other < symbol);
    before += select(0u, 1u << (MAX_CODE_BITS - lengths[other]), is_before && lengths[other] > 0u);
  }
  return reverseBits(before << (32u - MAX_CODE_BITS));
}

fn put_bits(position: u32, bits: u32) {
  atomicOr(&output[OUTPUT_STREAM + position / 32u], bits << (position % 32u));
  atomicOr(&output[OUTPUT_STREAM + position / 32u + 1u], (bits >> 1u) >> (31u - position % 32u));
}

// Every code length from 0 to 15 is itself sent as a 4-bit code, so each has a fixed place.
fn write_header(thread: u32) {
  const DYNAMIC_BLOCK = 2u << 1u;
  const FIRST_LENGTH = HEADER_BITS - 4u * (SYMBOLS + 2u);
  if thread == 0u {
    put_bits(0u, DYNAMIC_BLOCK | ((SYMBOLS - 257u) << 3u) | (1u << 8u) | (15u << 13u));
  }
  // The three repeat codes come first, and are not used.
  if thread < 16u {
    put_bits(17u + 3u * (3u + thread), 4u);
  }
  // Two distance codes of one bit follow the symbols.
  for (var i = thread; i < SYMBOLS + 2u; i += THREADS) {
    put_bits(FIRST_LENGTH + 4u * i, reverseBits(select(1u, lengths[min(i, SYMBOLS - 1u)], i < SYMBOLS)) >> 28u);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  atomicStore(&total, 0u);
  atomicStore(&used, 0u);
  workgroupBarrier();
  for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
    counts[symbol] = histogram[symbol];
    histogram[symbol] = 0u;
    lengths[symbol] = 0u;
    atomicAdd(&total, counts[symbol]);
    atomicAdd(&used, u32(counts[symbol] > 0u));
  }
  let leaves = workgroupUniformLoad(&used);
  for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
    ranks[symbol] = rank_among_used(symbol);
  }

  // Rare symbols count as more and more frequent until no code is too long.
  for (var least = max(1u, workgroupUniformLoad(&total) >> (MAX_CODE_BITS - 1u)); ; least *= 2u) {
    for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
      if counts[symbol] > 0u {
        weights[ranks[symbol]] = max(counts[symbol], least);
      }
    }
    workgroupBarrier();
    if thread == 0u {
      build_tree(leaves);
      atomicStore(&longest, 0u);
    }
    workgroupBarrier();
    for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
      if counts[symbol] > 0u {
        lengths[symbol] = depth(ranks[symbol], leaves);
        atomicMax(&longest, lengths[symbol]);
      }
    }
    if workgroupUniformLoad(&longest) <= MAX_CODE_BITS {
      break;
    }
  }

  for (var symbol = thread; symbol < SYMBOLS; symbol += THREADS) {
    codes[symbol] = canonical_code(symbol) | (lengths[symbol] << 16u);
  }
  write_header(thread);
}
