// Spreads uneven work evenly: there are SHARES shares of items, and any thread can find the share that holds any item.

// The inclusive sums of the shares.
var<workgroup> share_ends: array<u32, SHARES>;

fn share_holding(item: u32) -> u32 {
  var owner = 0u;
  for (var stride = SHARES / 2u; stride > 0u; stride /= 2u) {
    owner += select(0u, stride, share_ends[owner + stride - 1u] <= item);
  }
  return owner;
}
