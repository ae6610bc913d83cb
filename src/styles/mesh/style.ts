/** Triangles from a file, or from one file for each frame. */
import { PAINT_OPTIONS } from '../../options/particles.js';
import type { Style } from '../style.js';

/** A PLY or VTK file is taken for points, unless the style is named. */
const isMesh = (input: unknown) => typeof input === 'string' && /\.(stl|obj)(\.gz)?$/i.test(input);

export const MESH: Style = {
  names: ['mesh'],
  heading: 'Meshes',
  options: PAINT_OPTIONS,
  claim: ({ style, input }) =>
    Promise.resolve((style ?? (isMesh([input].flat()[0]) && 'mesh')) === 'mesh' ? [{}] : undefined),
  load: () => import('./open.js'),
};
