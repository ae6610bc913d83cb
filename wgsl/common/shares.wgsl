// Spreads uneven work evenly: each thread brings a share of items, and any thread can find the owner of any item.
// #include <threads>

// The inclusive sums of the shares.
var<workgroup> share_ends: array<u32, THREADS>;

fn share_holding(item: u32) -> u32 {
  var owner = 0u;
  for (var stride = THREADS / 2u; stride > 0u; stride /= 2u) {
    owner += select(0u, stride, share_ends[owner + stride - 1u] <= item);
  }
  return owner;
}
