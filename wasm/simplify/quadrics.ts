// Garland and Heckbert's quadrics: for each vertex, the squared distance from the planes of the triangles that it stands for.

/** A quadric's terms are xx, xy, xz, yy, yz, zz, x, y, z and 1. */
const TERMS = 10;
/** A pull towards the edge's middle, which settles flat places and keeps their triangles even. */
const PULL = 1e-4;

/** The vertices' positions, and after them the place that `bestPlace` found last. */
export let positions = new StaticArray<f64>(0);
/** The number of that place, which serves as a vertex. */
export let spare: u32 = 0;
let quadrics = new StaticArray<f64>(0);

/** Twice a triangle's area as a vector, which `measureTriangle` leaves here. */
export let areaX: f64 = 0;
export let areaY: f64 = 0;
export let areaZ: f64 = 0;

export function allocateVertices(count: i32): void {
  positions = new StaticArray<f64>(3 * (count + 1));
  quadrics = new StaticArray<f64>(TERMS * count);
  spare = count;
}

/** The step from one vertex to another along an axis. */
function step(from: u32, to: u32, axis: u32): f64 {
  return positions[3 * to + axis] - positions[3 * from + axis];
}

export function measureTriangle(a: u32, b: u32, c: u32): void {
  areaX = step(a, b, 1) * step(a, c, 2) - step(a, b, 2) * step(a, c, 1);
  areaY = step(a, b, 2) * step(a, c, 0) - step(a, b, 0) * step(a, c, 2);
  areaZ = step(a, b, 0) * step(a, c, 1) - step(a, b, 1) * step(a, c, 0);
}

/** Adds the plane of the triangle that was measured last, which lies `offset` from 0. */
function addPlane(vertex: u32, offset: f64, weight: f64): void {
  const at = TERMS * vertex;
  quadrics[at] += weight * (areaX * areaX);
  quadrics[at + 1] += weight * (areaX * areaY);
  quadrics[at + 2] += weight * (areaX * areaZ);
  quadrics[at + 3] += weight * (areaY * areaY);
  quadrics[at + 4] += weight * (areaY * areaZ);
  quadrics[at + 5] += weight * (areaZ * areaZ);
  quadrics[at + 6] += weight * (areaX * offset);
  quadrics[at + 7] += weight * (areaY * offset);
  quadrics[at + 8] += weight * (areaZ * offset);
  quadrics[at + 9] += weight * (offset * offset);
}

/** Adds a triangle's plane to the quadrics of its corners, weighted by its area. */
export function addTriangle(a: u32, b: u32, c: u32): void {
  measureTriangle(a, b, c);
  const offset = -(areaX * positions[3 * a] + areaY * positions[3 * a + 1] + areaZ * positions[3 * a + 2]);
  const area = sqrt(areaX * areaX + areaY * areaY + areaZ * areaZ);
  const weight = area > 0 ? 1 / area : 1;
  addPlane(a, offset, weight);
  addPlane(b, offset, weight);
  addPlane(c, offset, weight);
}

function jointTerm(u: u32, v: u32, term: u32): f64 {
  return quadrics[TERMS * u + term] + quadrics[TERMS * v + term];
}

/** Moves the spare vertex to the best place for two vertices as one, and returns its error. */
export function bestPlace(u: u32, v: u32): f64 {
  const xx = jointTerm(u, v, 0);
  const xy = jointTerm(u, v, 1);
  const xz = jointTerm(u, v, 2);
  const yy = jointTerm(u, v, 3);
  const yz = jointTerm(u, v, 4);
  const zz = jointTerm(u, v, 5);
  const linearX = jointTerm(u, v, 6);
  const linearY = jointTerm(u, v, 7);
  const linearZ = jointTerm(u, v, 8);
  const edgeX = step(u, v, 0);
  const edgeY = step(u, v, 1);
  const edgeZ = step(u, v, 2);
  const pull = PULL * (xx + yy + zz);

  // The error is least where its gradient is 0, which Cramer's rule finds from the cofactors.
  const rightX = pull * (positions[3 * u] + edgeX / 2) - linearX;
  const rightY = pull * (positions[3 * u + 1] + edgeY / 2) - linearY;
  const rightZ = pull * (positions[3 * u + 2] + edgeZ / 2) - linearZ;
  const cofactorXx = (yy + pull) * (zz + pull) - yz * yz;
  const cofactorXy = xz * yz - xy * (zz + pull);
  const cofactorXz = xy * yz - xz * (yy + pull);
  const cofactorYy = (xx + pull) * (zz + pull) - xz * xz;
  const cofactorYz = xy * xz - (xx + pull) * yz;
  const cofactorZz = (xx + pull) * (yy + pull) - xy * xy;
  const scale = 1 / ((xx + pull) * cofactorXx + xy * cofactorXy + xz * cofactorXz);
  const x = scale * (cofactorXx * rightX + cofactorXy * rightY + cofactorXz * rightZ);
  const y = scale * (cofactorXy * rightX + cofactorYy * rightY + cofactorYz * rightZ);
  const z = scale * (cofactorXz * rightX + cofactorYz * rightY + cofactorZz * rightZ);
  positions[3 * spare] = x;
  positions[3 * spare + 1] = y;
  positions[3 * spare + 2] = z;

  const error =
    x * (xx * x + 2 * (xy * y + xz * z + linearX)) +
    y * (yy * y + 2 * (yz * z + linearY)) +
    z * (zz * z + 2 * linearZ) +
    jointTerm(u, v, 9);
  return (error > 0 ? error : 0) + pull * (edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ);
}

/** Moves a vertex to the place that was found last, where it also stands for the other. */
export function mergeVertices(kept: u32, other: u32): void {
  for (let axis: u32 = 0; axis < 3; axis++) positions[3 * kept + axis] = positions[3 * spare + axis];
  for (let term: u32 = 0; term < <u32>TERMS; term++) quadrics[TERMS * kept + term] += quadrics[TERMS * other + term];
}
