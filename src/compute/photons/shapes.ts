/** Simple shapes about the origin as triangles, nine numbers each, and the transforms that place them. */
import { sum } from '../../core/math.js';
import { combine, cross, scaled, unit, vector, type Basis, type Vector } from '../../core/vector.js';
import { spacedAxes } from '../../data/volume.js';
import type { SceneFile } from './schema.js';

type Solid = SceneFile['solids'][number];

const RADIANS = Math.PI / 180;

/** The surface that a path of [radius, z] points sweeps about z. Running down the outside winds it outwards. */
function lathe(profile: readonly (readonly [number, number])[], segments: number): number[] {
  const point = (ring: number, step: number) => {
    const angle = (2 * Math.PI * (step % segments)) / segments;
    return [profile[ring][0] * Math.cos(angle), profile[ring][0] * Math.sin(angle), profile[ring][1]];
  };
  const triangles: number[] = [];
  for (let ring = 0; ring < profile.length - 1; ring++) {
    for (let step = 0; step < segments; step++) {
      if (profile[ring + 1][0] > 0)
        triangles.push(...point(ring, step), ...point(ring + 1, step), ...point(ring + 1, step + 1));
      if (profile[ring][0] > 0)
        triangles.push(...point(ring, step), ...point(ring + 1, step + 1), ...point(ring, step + 1));
    }
  }
  return triangles;
}

/** The face of a box that looks along `axis`, one way or the other. */
function face(size: readonly number[], axis: number, sign: number): number[] {
  const corner = ([u, v]: readonly number[]) => vector((i) => (size[i] / 2) * [sign, sign * u, v][(i + 3 - axis) % 3]);
  return [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]].flatMap(corner); // prettier-ignore
}

export function tessellate(shape: Exclude<Solid['shape'], { type: 'mesh' }>): number[] {
  switch (shape.type) {
    case 'box':
      return [0, 1, 2].flatMap((axis) => [...face(shape.size, axis, 1), ...face(shape.size, axis, -1)]);
    case 'rectangle':
      return face([...shape.size, 0], 2, 1);
    case 'disc':
      return lathe([[0, 0], [shape.radius, 0]], shape.segments); // prettier-ignore
    case 'cylinder': {
      const radius = shape.radius;
      const top = shape.height / 2;
      return lathe([[0, top], [radius, top], [radius, -top], [0, -top]], shape.segments); // prettier-ignore
    }
    case 'revolved': {
      const points = shape.profile.filter(
        ([radius, z], i, all) => i === 0 || radius !== all[i - 1][0] || z !== all[i - 1][1],
      );
      // The volume that it sweeps is positive if it runs up the outside.
      const swept = sum(
        points.slice(1).map(([r, z], i) => (r * r + r * points[i][0] + points[i][0] ** 2) * (z - points[i][1])),
      );
      return lathe(swept > 0 ? points.toReversed() : points, shape.segments);
    }
    case 'sphere': {
      const [from, to] = shape.polar;
      const bands = Math.max(2, Math.ceil((shape.segments * (to - from)) / 360));
      // The last ring is at `to` exactly, so that two parts of one sphere meet without a crack.
      const angles = Array.from({ length: bands + 1 }, (_, i) => (i === bands ? to : from + ((to - from) * i) / bands));
      const ring = (angle: number) =>
        [
          angle % 180 === 0 ? 0 : shape.radius * Math.sin(angle * RADIANS),
          shape.radius * Math.cos(angle * RADIANS),
        ] as const;
      return lathe(angles.map(ring), shape.segments);
    }
  }
}

/** Two unit vectors across a direction, and the direction itself. The first is level; along z, it is x. */
export function basisAlong(direction: Vector): Basis {
  const along = unit(direction);
  const level: Vector = Math.hypot(along[0], along[1]) > 1e-9 ? unit(cross([0, 0, 1], along)) : [1, 0, 0];
  return [level, cross(along, level), along];
}

function turnAbout(axis: number, degrees: number): Basis {
  const cos = Math.cos(degrees * RADIANS);
  const sin = Math.sin(degrees * RADIANS);
  const column = (i: number) => vector((row) => [[1, 0, 0], [0, cos, sin], [0, -sin, cos]][(i + 3 - axis) % 3][(row + 3 - axis) % 3]); // prettier-ignore
  return [column(0), column(1), column(2)];
}

export function countCopies({ place }: Solid): number {
  return place.reduce(
    (total, { repeat }) => total + (repeat?.count.reduce((product, count) => product * count) ?? 1),
    0,
  );
}

/** Yields each copy's transform. A copy is scaled, turned about x, y and z, aimed, and then moved. */
export function* placements({ place }: Solid): Generator<{ basis: Basis; offset: Vector }> {
  for (const { scale, rotate, aim, translate, repeat } of place) {
    const turns = [
      ...rotate.flatMap((degrees, axis) => (degrees === 0 ? [] : [turnAbout(axis, degrees)])),
      ...(aim ? [basisAlong(aim)] : []),
    ];
    const stretched = spacedAxes(typeof scale === 'number' ? scaled([1, 1, 1], scale) : scale);
    const basis = turns.reduce<Basis>(
      ([a, b, c], turn) => [combine(turn, a), combine(turn, b), combine(turn, c)],
      stretched,
    );
    const {
      count: [across, along, up],
      step,
    } = repeat ?? { count: [1, 1, 1], step: [0, 0, 0] };
    for (let copy = 0; copy < across * along * up; copy++) {
      const cell = [copy % across, Math.floor(copy / across) % along, Math.floor(copy / across / along)];
      yield { basis, offset: vector((axis) => translate[axis] + cell[axis] * step[axis]) };
    }
  }
}
