// Adaptive common neighbour analysis of one atom, with a bit for each bond among its neighbours.
// #include <layout>
// #include "common/bits.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: StructureJob;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage> indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> structures: array<u32>;
// The bits of the greatest distance to a neighbour.
@group(0) @binding(4) var<storage, read_write> farthest: atomic<u32>;

// The cutoff lies halfway between the first and the second shell.
const HALFWAY = 1.2071068;
// Coordinates are below 2²⁴, so rounding has moved each by less than 1.
const ROUNDING = 8.0;

var<private> offsets: array<vec3f, NEIGHBORS>;
var<private> bonds: array<u32, NEIGHBORS>;
var<private> is_in_doubt: bool;

fn find_bonds(count: u32, cutoff: f32) {
  let doubt = ROUNDING + 1e-5 * cutoff;
  let sure = vec2f(max(cutoff - doubt, 0.0), cutoff + doubt);
  for (var a = 0u; a < count; a++) {
    bonds[a] = 0u;
    for (var b = 0u; b < a; b++) {
      let square = dot(offsets[a] - offsets[b], offsets[a] - offsets[b]);
      let is_bond = square <= sure.y * sure.y;
      is_in_doubt |= is_bond && square >= sure.x * sure.x;
      bonds[a] |= u32(is_bond) << b;
      bonds[b] |= u32(is_bond) << a;
    }
  }
}

// As the digits of 0x421: the neighbours in common, the bonds among them, and 2 if those form one chain, else 1.
fn signature(common_ones: u32) -> u32 {
  var ends = 0u;
  var bonded = 0u;
  for (var bits = common_ones; bits != 0u; bits &= bits - 1u) {
    let partners = bonds[lowest_bit(bits)] & common_ones;
    ends += countOneBits(partners);
    bonded |= partners;
  }
  var waiting = bonded & ~(bonded - 1u);
  var reached = waiting;
  while waiting != 0u {
    let found = bonds[lowest_bit(waiting)] & bonded & ~reached;
    waiting = (waiting & (waiting - 1u)) | found;
    reached |= found;
  }
  return (countOneBits(common_ones) << 8u) | (min(ends / 2u, 15u) << 4u) | (1u + u32(reached == bonded));
}

// How many neighbours have each of three signatures. It stops at the first that has another.
fn count_signatures(count: u32, wanted: vec3u) -> vec3u {
  var counts = vec3u(0u);
  for (var a = 0u; a < count; a++) {
    let matches = vec3u(signature(bonds[a])) == wanted;
    if !any(matches) {
      break;
    }
    counts += vec3u(matches);
  }
  return counts;
}

fn classify() -> u32 {
  var sums = vec3f(0.0);
  for (var a = 0u; a < NEIGHBORS; a++) {
    sums += length(offsets[a]) * vec3f(f32(a < 12u), f32(a < 8u), f32(a >= 8u));
  }
  find_bonds(12u, HALFWAY * sums.x / 12.0);
  let close_packed = count_signatures(12u, vec3u(0x421u, 0x422u, 0x552u));
  if close_packed.x == 12u {
    return FCC;
  }
  if close_packed.x == 6u && close_packed.y == 6u {
    return HCP;
  }
  if close_packed.z == 12u {
    return ICO;
  }
  find_bonds(14u, HALFWAY * (1.1547005 * sums.y + sums.z) / 14.0);
  return select(OTHER, BCC, all(count_signatures(14u, vec3u(0x662u, 0x442u, 0u)).xy == vec2u(8u, 6u)));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let row = item_number(invocation);
  if row >= job.rows {
    return;
  }
  for (var a = 0u; a < NEIGHBORS; a++) {
    offsets[a] = points[indices[NEIGHBORS * row + a]].xyz - points[job.first_row + row].xyz;
  }
  let reach = bitcast<u32>(1.00001 * length(offsets[NEIGHBORS - 1u]) + ROUNDING);
  if reach > atomicLoad(&farthest) {
    atomicMax(&farthest, reach);
  }
  let found = classify();
  structures[row] = select(found, IN_DOUBT, is_in_doubt);
}
