/** What a 3-D layer gives to be traced, in data units. */
import type { Color } from '../../core/color.js';
import type { Range } from '../../core/range.js';
import type { StageCheck, StageResult } from '../../core/stages.js';
import type { Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Backend } from '../../gpu/backend.js';
import type { AppearanceOptions } from '../../options/particles.js';
import type { Moment } from '../motion.js';
import type { CircleColumns } from '../particles/columns.js';
import type { FrameAfter } from '../pass.js';
import type { View } from '../view.js';

/** One colour for all vertices, or RGBA for each. */
export type Paint = Color | Float32Array;

/** A mesh of triangles. Without indices, every three positions are a triangle; without normals, each is flat. */
export interface SolidMesh {
  readonly positions: Numbers;
  readonly normals?: Float32Array;
  readonly indices?: Uint32Array;
  readonly color: Paint;
}

/** Cylinders with flat ends. Each half has the colour of its end. */
export interface Rods {
  /** The positions of the rods' two ends, as six numbers for each rod. */
  readonly ends: Numbers;
  readonly radius: number;
  readonly color: Paint;
}

export interface Geometry {
  readonly spheres?: CircleColumns;
  /** Cylinders between pairs of the spheres. */
  readonly bonds?: { readonly pairs: ArrayLike<number>; readonly radius: number };
  readonly rods?: readonly Rods[];
  readonly meshes?: readonly SolidMesh[];
  /** Lines in the colour of text, which stay visible at any size and belong to no row. */
  readonly outline?: Omit<Rods, 'color'>;
  /** The bonds and meshes that the backend found, for a check to compare. */
  readonly results?: readonly StageResult[];
  /** Returns the row that a point of a rod or a mesh stands for. */
  readonly rowNear?: (point: Vector) => number;
}

/** The factors on the spheres' columns, with lengths in data units. */
export interface SphereLook {
  readonly radius: number;
  readonly leastRadius?: number;
  readonly opacity: number;
}

export interface SolidSource extends AppearanceOptions {
  /** The box that holds most of the solids, and the radius of a typical one. */
  readonly box: readonly Range[];
  readonly typicalRadius: number;
  /** A sample of the solids' positions, if one serves for all frames. The tree takes its keys from their quantiles. */
  readonly sample?: readonly Numbers[];
  /** Moments with the same key have the same geometry. */
  keyOf(moment: Moment): string;
  /** Gives a moment's geometry, with `backend` finding any bonds and surfaces, and may start on the frames to come. */
  open(backend: Backend, frameAfter: FrameAfter): (moment: Moment) => Promise<Geometry>;
  sphereLook?(view: View): SphereLook;
  /** The radius of the outline's rods, if there is an outline. */
  readonly outlineRadius?: number;
  /** Compares any columns that a renderer computed with the reference's. */
  checkColumns?(frame: number): Promise<StageCheck[]>;
}
