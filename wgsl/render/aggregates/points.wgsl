// Adds each row to its pixel's cell: a count, and then sums or an extreme. Sums are whole numbers of several words, so
// no order of threads can change them.
// #include "render/aggregates/rows.wgsl"
// #include "common/float_order.wgsl"

// Sort keys: those of one axis, and then of the other.
@group(0) @binding(4) var<storage> edges: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> cells: array<atomic<u32>>;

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

// From the top left. One outside the picture is at least its size.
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

// Adds or takes away three words, at `skip` words up a number of `words`. Whoever makes a word wrap carries for it.
fn add_wide(first: u32, words: u32, value: vec3u, skip: u32, is_negative: bool) {
  var rest = value;
  var carry = 0u;
  for (var i = skip; i < words && any(vec4u(rest, carry) != vec4u(0u)); i++) {
    let term = rest.x + carry;
    carry = u32(term < carry);
    rest = vec3u(rest.yz, 0u);
    if term != 0u {
      let before = atomicAdd(&cells[first + i], select(term, 0u - term, is_negative));
      carry += u32(select((before > ~term), (before < term), is_negative));
    }
  }
}

fn add_small(first: u32, words: u32, value: u32) {
  if words == 1u {
    atomicAdd(&cells[first], value);
  } else {
    add_wide(first, words, vec3u(value, 0u, 0u), 0u, false);
  }
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let row = item_number(invocation);
  if row >= job.chunk_rows || (REDUCTION != COUNT && !has_value(row)) {
    return;
  }
  let pixel = pixel_of(row);
  if pixel.x >= job.size.x || pixel.y - job.band_top >= job.band_rows {
    return;
  }
  let cell = CELL_WORDS * ((pixel.y - job.band_top) * job.size.x + pixel.x);
  if job.is_second_pass == 0u {
    add_small(cell, COUNT_WORDS, 1u);
  }
  let first = cell + COUNT_WORDS;
  if REDUCTION == BY {
    let levels = vec4u(palette[pick_of(row)]);
    for (var i = 0u; i < 3u; i++) {
      add_small(first + i * SUM_WORDS, SUM_WORDS, levels[i]);
    }
  } else if REDUCTION != COUNT && parts[VALUE].words > 0u {
    let words = stored(parts[VALUE], row);
    let value = stored_magnitude(parts[VALUE], words);
    if REDUCTION == SUM || REDUCTION == MEAN {
      let shift = value.exponent - bitcast<i32>(job.unit_exponent);
      let bits = shift_right(value.bits, u32(max(0, -shift)));
      let by = u32(max(0, shift));
      let wide = vec3u(shift_left(bits, by % 32u), (bits.y >> 1u) >> (31u - by % 32u));
      add_wide(first, SUM_WORDS, wide, by / 32u, words.y >= SIGN);
      return;
    }
    // Atomics have 32 bits, so the high word is settled in one pass, and the low word in another.
    let key = sort_key64(float64_words(value) | vec2u(0u, words.y & SIGN)) ^ vec2u(select(0u, ~0u, REDUCTION == MIN));
    if job.is_second_pass == 0u {
      if atomicMax(&cells[first + 1u], key.y) < key.y {
        atomicStore(&cells[first], 0u);
      }
    } else if atomicLoad(&cells[first + 1u]) == key.y {
      atomicMax(&cells[first], key.x);
    }
  }
}
