/** Every style, in the order in which they may claim a layer. */
import { AGGREGATE } from './aggregate/style.js';
import { ARROWS } from './arrows/style.js';
import { CARTOON } from './cartoon/style.js';
import { CIRCLES } from './circles/style.js';
import { ELLIPSOIDS } from './ellipsoids/style.js';
import { ISOSURFACE } from './isosurface/style.js';
import { LINES } from './lines/style.js';
import { MESH } from './mesh/style.js';
import { OPTICS } from './optics/style.js';
import { PARTICLES } from './particles/style.js';
import { SLICE } from './slice/style.js';
import type { Style } from './style.js';
import { VOLUME } from './volume/style.js';

export const STYLES: readonly Style[] = [
  CIRCLES,
  MESH,
  OPTICS,
  SLICE,
  VOLUME,
  ISOSURFACE,
  LINES,
  ARROWS,
  AGGREGATE,
  CARTOON,
  ELLIPSOIDS,
  PARTICLES,
];
