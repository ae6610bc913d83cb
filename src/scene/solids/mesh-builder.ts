import type { Vector } from '../../core/vector.js';
import type { SolidMesh } from './geometry.js';

/** Gathers a mesh whose size is known beforehand. Each vertex has the colour of a row. */
export class MeshBuilder {
  private readonly positions: Float64Array;
  private readonly normals: Float32Array;
  private readonly color: Float32Array;
  private readonly indices: Uint32Array;
  private vertices = 0;
  private corners = 0;

  /** `paint` has RGBA for each row. */
  constructor(
    private readonly paint: Float32Array,
    mostVertices: number,
    mostTriangles: number,
  ) {
    this.positions = new Float64Array(3 * mostVertices);
    this.normals = new Float32Array(3 * mostVertices);
    this.color = new Float32Array(4 * mostVertices);
    this.indices = new Uint32Array(3 * mostTriangles);
  }

  /** The number that the next vertex gets. */
  get next(): number {
    return this.vertices;
  }

  vertex(position: Vector, normal: Vector, row: number): number {
    for (let axis = 0; axis < 3; axis++) {
      this.positions[3 * this.vertices + axis] = position[axis];
      this.normals[3 * this.vertices + axis] = normal[axis];
    }
    for (let channel = 0; channel < 4; channel++)
      this.color[4 * this.vertices + channel] = this.paint[4 * row + channel];
    return this.vertices++;
  }

  triangle(a: number, b: number, c: number): void {
    this.indices[this.corners++] = a;
    this.indices[this.corners++] = b;
    this.indices[this.corners++] = c;
  }

  /** Joins two rings of as many vertices, which start at these numbers. */
  band(first: number, second: number, sides: number): void {
    for (let side = 0; side < sides; side++) {
      const next = (side + 1) % sides;
      this.triangle(first + side, first + next, second + next);
      this.triangle(first + side, second + next, second + side);
    }
  }

  /** Joins a ring to one vertex. */
  fan(apex: number, ring: number, sides: number): void {
    for (let side = 0; side < sides; side++) this.triangle(ring + side, ring + ((side + 1) % sides), apex);
  }

  finish(): SolidMesh {
    return {
      positions: this.positions.subarray(0, 3 * this.vertices),
      normals: this.normals.subarray(0, 3 * this.vertices),
      color: this.color.subarray(0, 4 * this.vertices),
      indices: this.indices.subarray(0, this.corners),
    };
  }
}

/** Returns the cosines and sines of equal steps round a circle. */
export function circleOf(sides: number): (readonly [number, number])[] {
  return Array.from({ length: sides }, (_, i) => [
    Math.cos((2 * Math.PI * i) / sides),
    Math.sin((2 * Math.PI * i) / sides),
  ]);
}
