/** Sweeps a section along each chain's path. Lengths are in ångströms. */
import { add, cross, dot, perpendicular, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import type { SolidMesh } from '../../scene/solids/geometry.js';
import { MeshBuilder } from '../../scene/solids/mesh-builder.js';
import type { TraceNode } from './trace.js';

const HALF_WIDTHS = { coil: 0.27, helix: 1.15, sheet: 0.95, head: 1.7, nucleic: 0.75 };
/** A protein's ribbon has one thickness throughout. A nucleic acid's tube is round. */
const HALF_THICKNESS = 0.27;
/** Above this many residues, a ribbon is a few pixels wide, and gets fewer triangles. */
const MOST_IN_DETAIL = 10_000;

interface Ring {
  readonly point: Vector;
  readonly forward: Vector;
  readonly side: Vector;
  readonly halfWidth: number;
  readonly halfThickness: number;
}

const mix = (a: Vector, b: Vector, share: number) => add(scaled(a, 1 - share), scaled(b, share));
const eased = (share: number) => share * share * (3 - 2 * share);

/** `along` runs from 0 to 1 over the residue's part of the path, which lies between the midpoints to its neighbours. */
function halfWidthAt(nodes: readonly TraceNode[], i: number, along: number): number {
  const { isNucleic, helix, sheet, head } = nodes[i];
  if (isNucleic) return HALF_WIDTHS.nucleic;
  const before = i > 0 ? nodes[i - 1] : undefined;
  const ends = [Math.min(helix, before?.helix ?? 0), Math.min(helix, nodes.at(i + 1)?.helix ?? 0)];
  const start = Math.min(sheet, before?.sheet ?? 0);
  const { coil } = HALF_WIDTHS;
  return (
    coil +
    (HALF_WIDTHS.helix - coil) * (ends[0] + (ends[1] - ends[0]) * eased(along)) +
    (HALF_WIDTHS.sheet - coil) * Math.max(0, start + (sheet - start) * eased(Math.min(1, 2 * along)) - head) +
    (HALF_WIDTHS.head - coil) * head * (1 - along)
  );
}

/**
 * Returns the ring at a point of the path, which is a Hermite cubic. The path goes on a little beyond a run's first and
 * last residue.
 */
function ringAt(nodes: readonly TraceNode[], i: number, along: number): Ring {
  const from = i - Number(along < 0.5);
  const share = along + 0.5 - (from - i + 1);
  const halfWidth = halfWidthAt(nodes, i, along);
  const halfThickness = nodes[i].isNucleic ? halfWidth : HALF_THICKNESS;
  if (from < 0 || from === nodes.length - 1) {
    const { point, tangent, side } = nodes[i];
    const forward = unit(tangent);
    return { point: add(point, scaled(forward, 2 * along - 1)), forward, side, halfWidth, halfThickness };
  }
  const [a, b] = [nodes[from], nodes[from + 1]];
  const rest = 1 - share;
  const bulge = subtract(scaled(a.tangent, share * rest * rest), scaled(b.tangent, share * share * rest));
  const turning = add(scaled(a.tangent, rest * (1 - 3 * share)), scaled(b.tangent, share * (3 * share - 2)));
  const forward = unit(add(scaled(subtract(b.point, a.point), 6 * share * rest), turning));
  const rough = mix(a.side, b.side, share);
  const side = subtract(rough, scaled(forward, dot(rough, forward)));
  return {
    point: add(mix(a.point, b.point, eased(share)), bulge),
    forward,
    side: dot(side, side) > 1e-12 ? unit(side) : perpendicular(forward),
    halfWidth,
    halfThickness,
  };
}

/**
 * Returns the cosine, sine and side of each corner of the section, which is two half circles with flat faces between
 * them.
 */
function sectionOf(sides: number): Float64Array {
  const corners = Array.from({ length: sides }, (_, corner) => {
    const half = Number(corner >= sides / 2);
    // The half circles stop short of their ends, so that their corners differ where the section is round.
    const angle = Math.PI * (half - 0.5 + ((corner % (sides / 2)) + 0.1) / (sides / 2 - 0.8));
    return [Math.cos(angle), Math.sin(angle), 1 - 2 * half];
  });
  return Float64Array.from(corners.flat());
}

/** Scratch vectors, which all of a frame's tens of thousands of vertices share. */
const position: [number, number, number] = [0.5, 0.5, 0.5];
const normal: [number, number, number] = [0.5, 0.5, 0.5];

/**
 * Adds a ring's vertices, and returns the index of the first. `facing` replaces their normals, for the flat face of an
 * end.
 */
function addRing(mesh: MeshBuilder, ring: Ring, section: Float64Array, row: number, facing?: Vector): number {
  const { point, forward, side, halfWidth, halfThickness } = ring;
  const up = cross(forward, side);
  const first = mesh.next;
  for (let at = 0; at < section.length; at += 3) {
    const offset = section[at + 2] * (halfWidth - halfThickness);
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] = side[axis] * section[at] + up[axis] * section[at + 1];
      position[axis] = point[axis] + side[axis] * offset + normal[axis] * halfThickness;
    }
    mesh.vertex(position, facing ?? normal, row);
  }
  return first;
}

/** Each residue has rings of its own, so that its colour ends sharply. */
export function ribbonMesh(runs: readonly (readonly TraceNode[])[], paint: Float32Array): SolidMesh {
  const residues = runs.reduce((total, { length }) => total + length, 0);
  const [steps, sides] = residues > MOST_IN_DETAIL ? [4, 6] : [8, 12];
  const section = sectionOf(sides);
  const rings = residues * (steps + 3) + 2 * runs.length;
  const mesh = new MeshBuilder(paint, rings * (sides + 1), 2 * rings * sides);
  for (const nodes of runs) {
    let last: Ring | undefined;
    nodes.forEach(({ row }, i) => {
      const opening = ringAt(nodes, i, 0);
      const back = scaled(opening.forward, -1);
      if (!last) mesh.fan(mesh.vertex(opening.point, back, row), addRing(mesh, opening, section, row, back), sides);
      // An arrowhead starts with a step.
      else if (Math.abs(opening.halfWidth - last.halfWidth) > 1e-6)
        mesh.band(addRing(mesh, last, section, row, back), addRing(mesh, opening, section, row, back), sides);
      let before = addRing(mesh, opening, section, row);
      for (let step = 1; step <= steps; step++) {
        last = ringAt(nodes, i, step / steps);
        const next = addRing(mesh, last, section, row);
        mesh.band(before, next, sides);
        before = next;
      }
      if (last && i === nodes.length - 1)
        mesh.fan(mesh.vertex(last.point, last.forward, row), addRing(mesh, last, section, row, last.forward), sides);
    });
  }
  return mesh.finish();
}
