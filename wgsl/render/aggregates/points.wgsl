// Finds each row's pixel, and adds the row to it.
// #include "render/aggregates/cells.wgsl"

// The sort keys of the bins' edges: those of one axis, and then of the other.
@group(0) @binding(4) var<storage> edges: array<vec2u>;

// The bin that holds a value, or `count` for none. A guess in float32 is nearly always right, and the edges say if it is.
fn bin_of(axis: u32, row: u32, first: u32, count: u32) -> u32 {
  let part = parts[job.axes[axis]];
  let words = stored(part, row);
  var key = vec2u(0u, sort_key(words.y));
  var rough = bitcast<f32>(words.y);
  if part.words == 2u {
    key = sort_key64(words);
    let field = clamp((words.y >> 20u) & 0x7ffu, 897u, 1140u) - 896u;
    rough = bitcast<f32>((words.y & SIGN) | (field << 23u) | ((words.y & 0xfffffu) << 3u) | (words.x >> 29u));
  }
  let guess = min(u32((rough - job.guess_origin[axis]) * job.guess_scale[axis]), count - 1u);
  if !is_below(key, edges[first + guess]) && is_below(key, edges[first + guess + 1u]) {
    return guess;
  }
  if is_below(key, edges[first]) {
    return count;
  }
  var low = 0u;
  var high = count + 1u;
  while high - low > 1u {
    let middle = (low + high) / 2u;
    if is_below(key, edges[first + middle]) {
      high = middle;
    } else {
      low = middle;
    }
  }
  return low;
}

// Returns a row's pixel, from the top left. A row outside the picture gets a coordinate of at least the picture's size.
fn pixel_of(row: u32) -> vec2u {
  if IS_PROJECTED == 0u {
    let bins = vec2u(bin_of(0u, row, 0u, job.size.x), bin_of(1u, row, job.size.x + 1u, job.size.y));
    return select(bins, job.size - 1u - bins, job.flips == vec2u(1u));
  }
  let seen = project(row);
  if seen.z == 0.0 || any(seen.xy < vec2f(0.0)) || any(seen.xy > vec2f(job.size)) {
    return job.size;
  }
  let corner = vec2u(pixel_corner(seen.xy));
  return vec2u(corner.x, job.size.y - 1u - corner.y);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let row = item_number(invocation);
  if row >= job.chunk_rows || (REDUCTION != COUNT && !has_value(row)) {
    return;
  }
  add_row(row, pixel_of(row));
}
