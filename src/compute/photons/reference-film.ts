/** A thin film by its characteristic matrix, where the kernel sums its echoes. */

type Complex = readonly [number, number];

const plus = (a: Complex, b: Complex): Complex => [a[0] + b[0], a[1] + b[1]];
const times = (a: Complex, b: Complex): Complex => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
const norm = (a: Complex) => a[0] * a[0] + a[1] * a[1];
const over = (a: Complex, b: Complex) => times(a, [b[0] / norm(b), -b[1] / norm(b)]);

function root([real, imaginary]: Complex): Complex {
  const size = Math.hypot(real, imaginary);
  return [Math.sqrt((size + real) / 2), Math.sqrt((size - real) / 2)];
}

/** Returns the fractions of light that a film reflects and transmits. `turns` is its thickness in wavelengths. */
export function filmResponse(
  before: number,
  film: Complex,
  beyond: number,
  turns: number,
  cosine: number,
  isS: boolean,
): { reflected: number; transmitted: number } {
  const normalPart = (index: Complex) =>
    root(plus(times(index, index), [-before * before * (1 - cosine * cosine) + 1e-14, 0]));
  const admittance = (index: Complex) => (isS ? normalPart(index) : over(normalPart(index), times(index, index)));
  const y1 = admittance([before, 0]);
  const y2 = admittance(film);
  const y3 = admittance([beyond, 0]);
  const [phase, decay] = normalPart(film).map((part) => 2 * Math.PI * turns * part);
  // The cosine and −i times the sine of the complex phase, both shrunk by e^−decay so that a thick film cannot overflow.
  const even = (1 + Math.exp(-2 * decay)) / 2;
  const odd = (1 - Math.exp(-2 * decay)) / 2;
  const cos: Complex = [Math.cos(phase) * even, -Math.sin(phase) * odd];
  const sin: Complex = [Math.cos(phase) * odd, -Math.sin(phase) * even];
  const electric = times(y1, plus(cos, times(sin, over(y3, y2))));
  const magnetic = plus(times(sin, y2), times(cos, y3));
  const incoming = norm(plus(electric, magnetic));
  return {
    reflected: norm(plus(electric, times(magnetic, [-1, 0]))) / incoming,
    transmitted: (4 * y1[0] * y3[0] * Math.exp(-2 * decay)) / incoming,
  };
}
