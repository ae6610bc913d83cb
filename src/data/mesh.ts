import { cross, dot, subtract, vector, vectorAt, type Vector } from '../core/vector.js';
import type { WorldSpace } from './volume.js';

/** Triangles that share their vertices, wound anticlockwise as seen from outside. */
export interface Mesh extends WorldSpace {
  /** x, y and z for each vertex. */
  readonly positions: Float32Array;
  /** A unit vector for each vertex, pointing outwards. */
  readonly normals: Float32Array;
  /** Three vertices for each triangle. */
  readonly indices: Uint32Array;
}

export interface MeshMeasures {
  readonly vertices: number;
  readonly triangles: number;
  readonly area: number;
  /** No edge has a triangle on one side only. */
  readonly closed: boolean;
  /** What a closed mesh encloses. */
  readonly volume?: number;
  /** A closed mesh faces what it encloses, as when the low values of a volume are the enclosed ones. */
  readonly inverted?: boolean;
  readonly min: Vector;
  readonly max: Vector;
}

export function boundsOf(positions: ArrayLike<number>): { min: Vector; max: Vector } {
  const [min, max] = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]]; // prettier-ignore
  for (let at = 0; at < positions.length; at++) {
    min[at % 3] = Math.min(min[at % 3], positions[at]);
    max[at % 3] = Math.max(max[at % 3], positions[at]);
  }
  return positions.length > 0 ? { min: vectorAt(min, 0), max: vectorAt(max, 0) } : { min: [0, 0, 0], max: [0, 0, 0] };
}

/** As long as twice the triangle's area. */
export function faceNormal({ positions, indices }: Omit<Mesh, 'normals'>, triangle: number): Vector {
  const a = vectorAt(positions, indices[3 * triangle]);
  const b = vectorAt(positions, indices[3 * triangle + 1]);
  const c = vectorAt(positions, indices[3 * triangle + 2]);
  return cross(subtract(b, a), subtract(c, a));
}

export function measureMesh(mesh: Mesh): MeshMeasures {
  const { positions, indices } = mesh;
  const bounds = boundsOf(positions);
  const middle = vector((axis) => (bounds.min[axis] + bounds.max[axis]) / 2);
  // Round a vertex inside the surface, each neighbour comes once before it in a triangle and once after.
  const balances = new Int32Array(positions.length / 3);
  let [area, volume] = [0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const normal = faceNormal(mesh, at / 3);
    area += Math.sqrt(dot(normal, normal)) / 2;
    volume += dot(normal, subtract(vectorAt(positions, indices[at]), middle)) / 6;
    for (let corner = 0; corner < 3; corner++) {
      balances[indices[at + corner]] += indices[at + ((corner + 1) % 3)] - indices[at + ((corner + 2) % 3)];
    }
  }
  const closed = balances.every((balance) => balance === 0);
  return {
    vertices: balances.length,
    triangles: indices.length / 3,
    area,
    closed,
    ...(closed && { volume: Math.abs(volume), inverted: volume < 0 }),
    ...bounds,
  };
}
