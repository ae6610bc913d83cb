/** Cylinders and triangles, as links between vertices. */
import type { Color } from '../../core/color.js';
import { clamp } from '../../core/math.js';
import { struct } from '../../core/struct.js';
import type { Vector } from '../../core/vector.js';
import { placedValue } from '../particles/placement.js';

/** The same size as a `Circle`. `detail` is a sphere's radius, or a corner's normal in three parts of 10 bits, or 0 for a flat one. */
export const Vertex = struct('Vertex', { position: 'vec3f', detail: 'u32', color: 'vec4f' });

/** A link is four words: a triangle's corners and 0, or a cylinder's ends, the float32 of its radius and 1. */
export const LINK_WORDS = 4;

/** Solids are traced in float32, at (data − origin)·scale, where most of them lie within about 1 of zero. */
export interface SolidSpace {
  readonly origin: Vector;
  readonly scale: number;
}

export interface Shapes {
  readonly vertices: Float32Array;
  readonly links: Uint32Array;
}

const packNormal = (value: number) => 512 + Math.round(511 * clamp(value || 0, -1, 1));

export class ShapeList {
  private readonly vertices: Float32Array[] = [];
  private readonly links: Uint32Array[] = [];

  /** `next` is the number of spheres. */
  constructor(
    private readonly space: SolidSpace,
    private next = 0,
  ) {}

  /** Between pairs of vertices. Each half has the colour of its end. */
  addCylinders(pairs: ArrayLike<number>, radius: number): void {
    const links = new Uint32Array(2 * pairs.length);
    const [bits] = new Uint32Array(Float32Array.of(radius * this.space.scale).buffer);
    for (let i = 0; i < pairs.length; i += 2)
      [links[2 * i], links[2 * i + 1], links[2 * i + 2], links[2 * i + 3]] = [pairs[i], pairs[i + 1], bits, 1];
    this.links.push(links);
  }

  /** Between pairs of points. */
  addRods(ends: readonly Vector[], radius: number, color: Color): void {
    const first = this.addVertices(ends.flat(), undefined, () => color);
    this.addCylinders(
      ends.map((_, i) => first + i),
      radius,
    );
  }

  /** Without indices, every three positions are a triangle; without normals, each is flat. */
  addMesh(
    { positions, normals, indices }: { positions: ArrayLike<number>; normals?: Float32Array; indices?: Uint32Array },
    colorOf: (vertex: number) => ArrayLike<number>,
  ): void {
    const first = this.addVertices(positions, normals, colorOf);
    const corners = indices?.length ?? positions.length / 3;
    const links = new Uint32Array((LINK_WORDS * corners) / 3);
    for (let i = 0; i < corners; i++) links[i + Math.floor(i / 3)] = first + (indices?.[i] ?? i);
    this.links.push(links);
  }

  finish(): Shapes {
    const joined = (parts: readonly ArrayBufferView[]) =>
      new Uint8Array(Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer)))).buffer;
    return { vertices: new Float32Array(joined(this.vertices)), links: new Uint32Array(joined(this.links)) };
  }

  private addVertices(
    positions: ArrayLike<number>,
    normals: Float32Array | undefined,
    colorOf: (vertex: number) => ArrayLike<number>,
  ): number {
    const [{ origin, scale }, count, { words, offsets }] = [this.space, positions.length / 3, Vertex];
    const floats = new Float32Array(words * count);
    const bits = new Uint32Array(floats.buffer);
    for (let i = 0; i < count; i++) {
      for (let axis = 0; axis < 3; axis++) {
        floats[words * i + axis] = placedValue(positions[3 * i + axis], origin[axis], scale);
        if (normals) bits[words * i + offsets.detail] |= packNormal(normals[3 * i + axis]) << (10 * axis);
      }
      floats.set(colorOf(i), words * i + offsets.color);
    }
    this.vertices.push(floats);
    return (this.next += count) - count;
  }
}
