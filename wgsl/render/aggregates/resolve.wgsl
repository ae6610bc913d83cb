// Turns each cell into a float64 value, and writes either that or its colour.
// #include <layout>
// #include "common/items.wgsl"
// #include "common/double.wgsl"
// #include "common/float_order.wgsl"
// #include "common/floats.wgsl"
// #include "common/levels.wgsl"

@group(0) @binding(0) var<uniform> job: ResolveJob;
@group(0) @binding(1) var<storage> cells: array<u32>;
// An entry for each step of the colour scale: the sort key of its least value, and its colour in sixteenths of a level.
@group(0) @binding(2) var<storage> shades: array<vec4u>;
// RGBA words, or the words of float64 values.
@group(0) @binding(3) var<storage, read_write> pixels: array<u32>;

const SIGN = 0x80000000u;
const OPAQUE = 4080u;

struct Signed { size: Double, is_negative: bool }

fn plus(a: Signed, b: Signed) -> Signed {
  return Signed(combined(a.size, b.size, a.is_negative == b.is_negative), select(a.is_negative, b.is_negative, is_less(a.size, b.size)));
}

// A whole number of `length` words, rounded once to float64.
fn wide_total(first: u32, length: u32, is_negative: bool) -> Signed {
  var carry = u32(is_negative);
  // The last three words so far, lowest first, and whether any before them is not 0.
  var window = vec3u(0u);
  var has_more = false;
  var result = ZERO;
  for (var i = 0u; i < length; i++) {
    let word = select(cells[first + i], ~cells[first + i], is_negative) + carry;
    carry &= u32(word == 0u);
    has_more = has_more || window.x != 0u;
    window = vec3u(window.yz, word);
    if word != 0u {
      let spare = countLeadingZeros(word);
      let bits = shift_left(window.yz, spare) | vec2u((window.x >> 1u) >> (31u - spare), 0u);
      result = Double(bits | vec2u(u32(has_more || (window.x << spare) != 0u), 0u), i32(32u * i) - 32 - i32(spare));
    }
  }
  return Signed(rounded(result.bits, result.exponent), is_negative);
}

// Total 0 is the count or the weight. The others are of the values, or of each channel.
fn total(cell: u32, lane: u32) -> Signed {
  var result = Signed(ZERO, false);
  if HAS_EXACT_SUMS == 0u {
    for (var at = cell + lane; at < cell + CELL_WORDS; at += CELL_WORDS / 2u) {
      result = plus(result, Signed(magnitude(bitcast<f32>(cells[at])), cells[at] >= SIGN));
    }
  } else if lane == 0u && COUNT_WORDS == 1u {
    result.size = normalized(vec2u(cells[cell], 0u), 0);
  } else if lane == 0u {
    result = wide_total(cell, COUNT_WORDS, false);
  } else {
    let first = cell + COUNT_WORDS + (lane - 1u) * SUM_WORDS;
    result = wide_total(first, SUM_WORDS, cells[first + SUM_WORDS - 1u] >= SIGN);
  }
  result.size.exponent += bitcast<i32>(job.exponents[min(lane, 1u)]);
  return result;
}

fn value_of(cell: u32, count: Signed) -> vec2u {
  if REDUCTION == MIN || REDUCTION == MAX {
    let key = vec2u(cells[cell + COUNT_WORDS], cells[cell + COUNT_WORDS + 1u]) ^ vec2u(select(0u, ~0u, REDUCTION == MIN));
    return select(~key, key ^ vec2u(0u, SIGN), key.y >= SIGN);
  }
  var value = count;
  if REDUCTION == SUM || REDUCTION == MEAN {
    value = total(cell, 1u);
  }
  if REDUCTION == MEAN {
    value = plus(Signed(quotient(value.size, count.size), value.is_negative), Signed(magnitude64(job.origin), job.origin.y >= SIGN));
  }
  return float64_words(value.size) | vec2u(0u, select(0u, SIGN, value.is_negative && value.size.bits.y != 0u));
}

fn color_of(cell: u32, count: Signed, value: vec2u) -> vec4u {
  let key = sort_key64(value);
  var step = 0u;
  for (var jump = SHADES / 2u; jump > 0u; jump /= 2u) {
    step += select(jump, 0u, is_below(key, shades[step + jump].xy));
  }
  var color = (shades[step].zzww >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
  if REDUCTION == BY {
    for (var i = 0u; i < 3u; i++) {
      color[i] = min(OPAQUE, u32(16.0 * bitcast<f32>(float32_bits(quotient(total(cell, i + 1u).size, count.size)))));
    }
  }
  return color;
}

fn over_background(color: vec4u) -> u32 {
  let under = levels_of(job.background);
  let behind = under.a * (OPAQUE - color.a);
  let whole = 255u * color.a + behind;
  if whole == 0u {
    return 0u;
  }
  let sixteenths = (255u * color.a * color.rgb + 16u * behind * under.rgb) / whole;
  return word_of(vec4u((sixteenths + 8u) / 16u, (whole + OPAQUE / 2u) / OPAQUE));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index >= job.width * job.rows {
    return;
  }
  let place = vec2u(index % job.width, index / job.width);
  // Smoothed cells start from the bottom row.
  let cell = CELL_WORDS * (select(job.first_row + place.y, job.first_row - place.y, IS_SMOOTHED == 1u) * job.width + place.x);
  let count = total(cell, 0u);
  var value = vec2u(0u, 0x7ff80000u);
  var color = job.empty;
  if count.size.bits.y != 0u {
    value = value_of(cell, count);
    if job.is_shading == 1u {
      color = color_of(cell, count, value);
    }
  }
  if job.is_stacked == 1u {
    let whole = vec4u(color.rgb, OPAQUE) * color.a;
    put_floats(job.corner + place.y * job.target_width + place.x, vec4f(whole) * (1.0 / f32(OPAQUE * OPAQUE)));
  } else if job.is_shading == 1u {
    pixels[job.corner + place.y * job.target_width + place.x] = over_background(color);
  } else {
    pixels[2u * index] = value.x;
    pixels[2u * index + 1u] = value.y;
  }
}
