// A pixel's sums in float32, for terms of one sign. exact_sums.wgsl has the same functions.
// A cell is a sum and then what rounding has left out of it, so that nothing is lost over millions of terms.

@group(0) @binding(5) var<storage, read_write> cells: array<array<Lanes, 2>>;

// Terms are added plainly in runs of this many.
const RUN = 16u;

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

fn add_near(count: u32, centre: vec2f) {
  for (var first = 0u; first < count; first += RUN) {
    var run = lost;
    // A loop of fixed length is unrolled. What lies past the count is left over from before, and is not added.
    for (var step = 0u; step < RUN; step++) {
      let i = first + step;
      let inward = inwardness(near[i], centre);
      if inward > 0.0 && i < count {
        run = exact_lanes(run + exact_lanes(spline_at(inward) * lanes_of(bitcast<vec4f>(near[i].amounts))));
      }
    }
    let next = exact_lanes(sum + run);
    lost = exact_lanes(run - exact_lanes(next - sum));
    sum = next;
  }
}
