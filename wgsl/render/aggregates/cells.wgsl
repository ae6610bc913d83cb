// Adds a row to a pixel's cell: a count, and then sums or an extreme. Sums are whole numbers of several words, so no
// order of threads can change them.
// #include "render/aggregates/rows.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(5) var<storage, read_write> cells: array<atomic<u32>>;

// Adds or subtracts three words, `skip` words up a number of `words`. The thread that makes a word wrap passes on the
// carry.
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

fn add_row(row: u32, pixel: vec2u) {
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
