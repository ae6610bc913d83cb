// Arithmetic with exactly the bits that float64 gives, in whole numbers, since WGSL has no float64.
// Exponents have no limit, so nothing overflows.

// A non-negative number, bits·2^exponent. `bits` is 64 bits, low word first. Unless it is 0, its top bit is bit 62.
struct Double { bits: vec2u, exponent: i32 }

const ZERO = Double(vec2u(0u), -100000);

fn is_less(a: Double, b: Double) -> bool {
  if a.exponent != b.exponent {
    return a.exponent < b.exponent;
  }
  return a.bits.y < b.bits.y || (a.bits.y == b.bits.y && a.bits.x < b.bits.x);
}

fn add64(a: vec2u, b: vec2u) -> vec2u {
  return a + b + vec2u(0u, u32(a.x + b.x < a.x));
}

fn shift_left(bits: vec2u, by: u32) -> vec2u {
  let within = vec2u(bits.x << (by % 32u), (bits.y << (by % 32u)) | ((bits.x >> 1u) >> (31u - by % 32u)));
  return select(within, vec2u(0u, within.x), by >= 32u);
}

// Whatever falls off sets the lowest bit, so that rounding still knows of it.
fn shift_right(bits: vec2u, wanted: u32) -> vec2u {
  let by = min(wanted, 63u);
  let within = vec2u((bits.x >> (by % 32u)) | ((bits.y << 1u) << (31u - by % 32u)), bits.y >> (by % 32u));
  let kept = select(within, vec2u(within.y, 0u), by >= 32u);
  return kept | vec2u(u32(any(shift_left(kept, by) != bits)), 0u);
}

fn normalized(bits: vec2u, exponent: i32) -> Double {
  let zeros = select(countLeadingZeros(bits.y), 32u + countLeadingZeros(bits.x), bits.y == 0u);
  if zeros == 64u {
    return ZERO;
  }
  return Double(select(shift_left(bits, zeros - 1u), shift_right(bits, 1u), zeros == 0u), exponent + 1 - i32(zeros));
}

// Rounds to 53 bits, ties to even.
fn rounded(bits: vec2u, exponent: i32) -> Double {
  let whole = normalized(bits, exponent);
  return normalized(add64(whole.bits, vec2u(0x1ffu + ((whole.bits.x >> 10u) & 1u), 0u)) & vec2u(~0x3ffu, ~0u), whole.exponent);
}

fn magnitude(value: f32) -> Double {
  let field = (bitcast<u32>(value) >> 23u) & 0xffu;
  return normalized(vec2u((bitcast<u32>(value) & 0x7fffffu) | select(0u, 0x800000u, field > 0u), 0u), i32(max(field, 1u)) - 150);
}

// Returns a + b if `is_sum`, and otherwise |a − b|.
fn combined(a: Double, b: Double, is_sum: bool) -> Double {
  let is_swapped = is_less(a, b);
  let smaller = shift_right(select(b.bits, a.bits, is_swapped), u32(abs(a.exponent - b.exponent)));
  let term = select(add64(~smaller, vec2u(1u, 0u)), smaller, is_sum);
  return rounded(add64(select(a.bits, b.bits, is_swapped), term), max(a.exponent, b.exponent));
}

fn product64(a: u32, b: u32) -> vec2u {
  let parts = vec4u(a & 0xffffu, a & 0xffffu, a >> 16u, a >> 16u) * vec4u(b & 0xffffu, b >> 16u, b & 0xffffu, b >> 16u);
  return add64(add64(parts.xw, vec2u(parts.y << 16u, parts.y >> 16u)), vec2u(parts.z << 16u, parts.z >> 16u));
}

fn product(a: Double, b: Double) -> Double {
  let low = product64(a.bits.x, b.bits.x);
  let middle = add64(add64(product64(a.bits.x, b.bits.y), product64(a.bits.y, b.bits.x)), vec2u(low.y, 0u));
  let high = add64(product64(a.bits.y, b.bits.y), vec2u(middle.y, 0u));
  return rounded(high | vec2u(u32((low.x | middle.x) != 0u), 0u), a.exponent + b.exponent + 64);
}

// Returns the magnitude of a finite float64, from its words with the low one first.
fn magnitude64(words: vec2u) -> Double {
  let field = (words.y >> 20u) & 0x7ffu;
  return normalized(vec2u(words.x, (words.y & 0xfffffu) | select(0u, 0x100000u, field > 0u)), i32(max(field, 1u)) - 1075);
}

// The bits of the nearest float32. Those of a number outside 2^±120 are only some number outside 2^±119.
fn float32_bits(value: Double) -> u32 {
  let half = 0x3fu + u32(value.bits.x != 0u || (value.bits.y & 0x80u) != 0u);
  return (u32(clamp(value.exponent + 188, 1, 247)) << 23u) + ((value.bits.y + half) >> 7u);
}

// a / b, by long division.
fn quotient(a: Double, b: Double) -> Double {
  var rest = a.bits;
  var bits = vec2u(0u);
  let negated = add64(~b.bits, vec2u(1u, 0u));
  for (var i = 0; i < 58; i++) {
    let fits = !is_less(Double(rest, 0), Double(b.bits, 0));
    rest = shift_left(select(rest, add64(rest, negated), fits), 1u);
    bits = shift_left(bits, 1u) | vec2u(u32(fits), 0u);
  }
  return rounded(bits | vec2u(u32(any(rest != vec2u(0u))), 0u), a.exponent - b.exponent - 57);
}

// Returns a float64's words, low word first. A subnormal value becomes 0, and one that is too large becomes the
// largest.
fn float64_words(value: Double) -> vec2u {
  let field = value.exponent + 1085;
  let words = vec2u((value.bits.x >> 10u) | (value.bits.y << 22u), ((value.bits.y >> 10u) & 0xfffffu) | (u32(field) << 20u));
  return select(select(words, vec2u(~0u, 0x7fefffffu), field > 2046), vec2u(0u), field < 1);
}
