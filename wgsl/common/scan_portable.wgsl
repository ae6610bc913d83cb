// #include <threads>

const SCAN_ROW = 16u;

var<workgroup> scan_values: array<u32, THREADS>;
var<workgroup> scan_row_totals: array<u32, THREADS / SCAN_ROW>;

// The sum of `value` over this thread and all before it. A barrier must separate two calls.
fn workgroup_inclusive_sum(thread: u32, value: u32) -> u32 {
  scan_values[thread] = value;
  workgroupBarrier();
  let row = thread / SCAN_ROW;
  var sum = value;
  for (var i = row * SCAN_ROW; i < thread; i++) {
    sum += scan_values[i];
  }
  if thread % SCAN_ROW == SCAN_ROW - 1u {
    scan_row_totals[row] = sum;
  }
  workgroupBarrier();
  for (var i = 0u; i < row; i++) {
    sum += scan_row_totals[i];
  }
  return sum;
}
