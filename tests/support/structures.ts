// Crystals and proteins whose structure is known from how they are built.
import { add, cross, scaled, subtract, unit } from '../../src/core/vector.js';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { fileOf } from './tables.js';

const ROOT3 = Math.sqrt(3);
// prettier-ignore
const LATTICES = {
  FCC: { sides: [1, 1, 1], basis: [[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]] },
  BCC: { sides: [1, 1, 1], basis: [[0, 0, 0], [0.5, 0.5, 0.5]] },
  HCP: { sides: [1, ROOT3, Math.sqrt(8 / 3)], basis: [[0, 0, 0], [0.5, 0.5, 0], [0.5, 5 / 6, 0.5], [0, 1 / 3, 0.5]] },
};

/** `cells` unit cells a side, as points and the edges of their periodic cell. */
export function crystal(kind, cells, jitter = () => 0) {
  const { sides, basis } = LATTICES[kind];
  const points = Array.from({ length: cells ** 3 }, (_, i) => [
    i % cells,
    Math.floor(i / cells) % cells,
    Math.floor(i / cells ** 2),
  ]).flatMap((cell) => basis.map((own) => own.map((share, axis) => (cell[axis] + share) * sides[axis] + jitter())));
  return { points, edges: sides.map((side, axis) => [0, 1, 2].map((own) => (own === axis ? cells * side : 0))) };
}

/** Extended XYZ with a frame for each list of points. */
export function xyzFile(frames, edges?, element = () => 'Ar') {
  const lattice = edges ? `Lattice="${edges.flat().join(' ')}"` : '';
  const frameOf = (points) =>
    `${points.length}\n${lattice}\n${points.map((point, i) => `${element(i)} ${point.join(' ')}\n`).join('')}`;
  return fileOf('atoms.xyz', frames.map(frameOf).join(''));
}

/** The values of some expressions in one frame. */
export async function evaluate(input, expressions, options = {}, frame = 0) {
  const define = Object.fromEntries(expressions.map((text, i) => [`value${i}`, text]));
  const table = await openTrajectory(input, { ...options, define });
  const fields = Object.keys(define).map((name) => table.schema.fields.find((field) => field.name === name));
  const { columns } = await table.frame(frame, new Map(fields.map((field) => [field, 'any'])));
  return fields
    .map((field) => columns.get(field))
    .map((column) => (column.codes ? Array.from(column.codes, (code) => column.labels[code]) : Array.from(column)));
}

/** The atom that lies at a bond's length, angle and torsion beyond three others. */
function placed([a, b, c], length, angle, torsion) {
  const [theta, phi] = [angle, torsion].map((degrees) => (degrees * Math.PI) / 180);
  const along = unit(subtract(c, b));
  const normal = unit(cross(subtract(b, a), along));
  const parts = [
    scaled(along, -Math.cos(theta)),
    scaled(cross(normal, along), Math.sin(theta) * Math.cos(phi)),
    scaled(normal, Math.sin(theta) * Math.sin(phi)),
  ];
  return add(c, scaled(parts.reduce(add), length));
}

/** Polyalanine's backbone with one φ and ψ, as [name, residue, number, point]. */
export function peptide(count, phi, psi) {
  const chain = [[0, 1.4, 0], [0, 0, 0], [1.43, -0.53, 0]]; // prettier-ignore
  const atoms = [];
  for (let number = 1; number <= count; number++) {
    const [n, alpha, c] = chain.slice(-3);
    const oxygen = placed([n, alpha, c], 1.23, 120.5, psi + 180);
    atoms.push(
      ...Object.entries({ N: n, CA: alpha, C: c, O: oxygen }).map(([name, point]) => [name, 'ALA', number, point]),
    );
    for (const bond of [[1.33, 116.2, psi], [1.46, 121.7, 180], [1.52, 111.2, phi]]) chain.push(placed(chain.slice(-3), ...bond)); // prettier-ignore
  }
  return atoms;
}

/** GRO with a frame for each list of atoms. Lengths are given in ångströms. */
export function groFile(frames, side = 80) {
  const line = ([name, residue, number, point], i) =>
    `${String(number).padStart(5)}${residue.padEnd(5)}${name.padStart(5)}${String(i + 1).padStart(5)}${point.map((at) => (at / 10).toFixed(3).padStart(8)).join('')}\n`;
  const frameOf = (atoms) => `test\n${atoms.length}\n${atoms.map(line).join('')}${` ${side / 10}`.repeat(3)}\n`;
  return fileOf('protein.gro', frames.map(frameOf).join(''));
}

export const movedBy = (atoms, move) =>
  atoms.map(([name, residue, number, point]) => [name, residue, number, move(point)]);
