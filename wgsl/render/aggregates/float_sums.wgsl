// A pixel's sums in float32, for terms of one sign. exact_sums.wgsl has the same functions.
// A cell is a sum and then what rounding has left out of it, so that nothing is lost over millions of terms.

@group(0) @binding(5) var<storage, read_write> cells: array<array<Lanes, 2>>;

var<private> sum: Lanes;
var<private> lost: Lanes;

fn exact_lanes(value: Lanes) -> Lanes {
  return bitcast<Lanes>(bitcast<LaneBits>(value) ^ LaneBits(job.zero));
}

fn load_cell(cell: u32) {
  sum = cells[cell][0];
  lost = cells[cell][1];
}

fn store_cell(cell: u32) {
  cells[cell] = array(sum, lost);
}

// Adds the kernels from `first` that have a bit in `chosen`.
fn add_run(first: u32, chosen: u32, centre: vec2f) {
  var run = lost;
  for (var bits = chosen; bits != 0u; bits &= bits - 1u) {
    let splat = near[first + lowest_bit(bits)];
    let inward = inwardness(splat, centre);
    if inward > 0.0 {
      run = exact_lanes(run + exact_lanes(spline_at(inward) * lanes_of(bitcast<vec4f>(splat.amounts))));
    }
  }
  let next = exact_lanes(sum + run);
  lost = exact_lanes(run - exact_lanes(next - sum));
  sum = next;
}
