// A pixel's sums in float32, for terms of one sign. exact_sums.wgsl has the same functions.
// A cell is a sum and then what rounding has left out of it, so that nothing is lost over millions of terms.

@group(0) @binding(5) var<storage, read_write> cells: array<array<Lanes, 2>>;

var<private> sum: Lanes;
var<private> lost: Lanes;
// The terms of one run are added plainly.
var<private> run: Lanes;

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

fn begin_run() {
  run = lost;
}

fn add_term(share: f32, amounts: vec4u) {
  run = exact_lanes(run + exact_lanes(share * lanes_of(bitcast<vec4f>(amounts))));
}

fn end_run() {
  let next = exact_lanes(sum + run);
  lost = exact_lanes(run - exact_lanes(next - sum));
  sum = next;
}
