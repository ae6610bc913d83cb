// The smoothing kernel, and the grids that kernels are sorted into. The kernel that includes this declares `spline`.

var<workgroup> steps: array<vec2f, SPLINE_STEPS>;

// Loads the kernel's table into workgroup memory. A barrier must follow.
fn load_spline(thread: u32) {
  steps[thread] = vec2f(spline[thread], spline[thread + 1u] - spline[thread]);
}

// Returns 1 − (distance / radius)², which is above 0 inside the kernel.
fn inwardness(splat: Splat, place: vec2f) -> f32 {
  let offset = exact2(exact2(place - splat.centre) * splat.inverse);
  let squares = exact2(offset * offset);
  return 1.0 - exact(squares.x + squares.y);
}

fn squared_offset(place: f32, centre: f32, inverse: f32) -> f32 {
  let offset = exact(exact(place - centre) * inverse);
  return exact(offset * offset);
}

fn spline_at(inward: f32) -> f32 {
  let place = inward * f32(SPLINE_STEPS);
  let step = min(u32(place), SPLINE_STEPS - 1u);
  return exact(steps[step].x + exact((place - f32(step)) * steps[step].y));
}

// Each level's bins are twice as wide as the last's, and hold the kernels whose radius they exceed.
fn bins_across(level: u32) -> vec2u {
  return (job.size + (TILE << level) - 1u) / (TILE << level);
}
