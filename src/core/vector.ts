export type Vector = readonly [number, number, number];

export function vector(component: (axis: number) => number): Vector {
  return [component(0), component(1), component(2)];
}

export function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function subtract(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}
