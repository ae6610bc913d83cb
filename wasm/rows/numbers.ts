// Reads decimal numbers, correctly rounded.
import { MAX_POWER, MINUS, PLUS, POWERS, WHOLE_POWERS } from './layout';

/** What rounding takes from the product a·b, by Dekker's splitting. */
function productError(a: f64, b: f64): f64 {
  const aHigh = 134217729 * a - (134217729 * a - a);
  const bHigh = 134217729 * b - (134217729 * b - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

export function powerAt(power: i32): usize {
  return POWERS + 16 * (MAX_POWER + power);
}

function storePower(power: i32, high: f64, low: f64): void {
  store<f64>(powerAt(power), high + low);
  store<f64>(powerAt(power), low - (high + low - high), 8);
}

/** Stores the powers of ten as sums of two doubles, good to about 2⁻⁹⁶. */
export function storePowers(): void {
  storePower(0, 1, 0);
  for (let power = 1; power <= MAX_POWER; power++) {
    const large = load<f64>(powerAt(power - 1));
    storePower(power, 10 * large, productError(large, 10) + 10 * load<f64>(powerAt(power - 1), 8));
    const small = load<f64>(powerAt(1 - power));
    const tenth = small / 10;
    storePower(-power, tenth, (small - 10 * tenth - productError(tenth, 10) + load<f64>(powerAt(1 - power), 8)) / 10);
  }
  for (let power = 0, value: u64 = 1; power < 20; power++, value *= 10) store<u64>(WHOLE_POWERS + 8 * power, value);
}

/** Returns mantissa·10^power, correctly rounded, or NaN if two doubles cannot tell which way it rounds. */
function scaled(mantissa: u64, power: i32, isCut: bool): f64 {
  const high = <f64>mantissa;
  const low = <f64>(<i64>(mantissa - <u64>high));
  const factor = load<f64>(powerAt(power));
  const product = high * factor;
  const rest = productError(high, factor) + high * load<f64>(powerAt(power), 8) + low * factor;
  const doubt = product * (isCut ? 2e-18 : 1e-24);
  return product + (rest + doubt) == product + (rest - doubt) ? product + rest : NaN;
}

/** Stores a plain decimal number at `target`, and returns where it ends. Returns `start` for anything else. */
export function scanNumber(start: usize, mark: i32, target: usize): usize {
  const sign = load<u8>(start);
  const first = start + <usize>((<i32>(sign == MINUS)) | (<i32>(sign == PLUS)));
  let at = first;
  let fraction: usize = 0;
  let mantissa: u64 = 0;
  let dropped = 0;
  while (true) {
    // Up to eight digits are read at once.
    let digits = load<u64>(at) ^ 0x3030303030303030;
    const count = <i32>(ctz(((digits + 0x7676767676767676) | digits) & 0x8080808080808080) >> 3);
    if (count > 0 && mantissa < load<u64>(WHOLE_POWERS + 8 * (19 - count))) {
      digits <<= 64 - 8 * count;
      digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
      digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
      mantissa = mantissa * load<u64>(WHOLE_POWERS + 8 * count) + ((digits * 10000 + (digits >> 32)) & 0xffffffff);
    } else {
      for (let i = 0; i < count; i++) {
        if (mantissa < 1000000000000000000) mantissa = 10 * mantissa + ((digits >> (8 * i)) & 15);
        else dropped++;
      }
    }
    at += count;
    if (count == 8) continue;
    if (fraction != 0 || <i32>load<u8>(at) != mark) break;
    fraction = ++at;
  }
  if (at - first == <usize>(fraction != 0)) return start;
  let power = dropped - (fraction != 0 ? <i32>(at - fraction) : 0);
  if ((load<u8>(at) | 32) == 101) {
    const direction = load<u8>(++at);
    if (direction == MINUS || direction == PLUS) at++;
    const exponentAt = at;
    let exponent = 0;
    for (; <u32>load<u8>(at) - 48 < 10 && exponent < 1000; at++) exponent = 10 * exponent + load<u8>(at) - 48;
    if (at == exponentAt) return start;
    power += direction == MINUS ? -exponent : exponent;
  }
  let value: f64;
  if (mantissa >> 53 == 0 && <u32>(power + 22) <= 22) value = <f64>(<i64>mantissa) / load<f64>(powerAt(-power));
  else {
    if (abs(power) > MAX_POWER) return start;
    value = scaled(mantissa, power, dropped > 0);
    if (isNaN(value)) return start;
  }
  store<u64>(target, reinterpret<u64>(value) | ((<u64>(sign == MINUS)) << 63));
  return at;
}
