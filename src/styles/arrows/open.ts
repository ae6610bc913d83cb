import { inputError } from '../../core/errors.js';
import { quantile } from '../../core/math.js';
import { add, dot, scaled, subtract, type Vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { pointAt } from '../../data/cell.js';
import { isLabels, type Numbers } from '../../data/column.js';
import { findField, isNumeric, requireField, withColumnHint } from '../../data/field.js';
import type { Schema } from '../../data/trajectory.js';
import type { ArrowOptions } from '../../options/lines.js';
import type { Layer } from '../../scene/layer.js';
import type { Moment, Tracks } from '../../scene/motion.js';
import { bulkBox } from '../../scene/particles/bounds.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import { parseLength } from '../../scene/particles/length.js';
import type { Particles } from '../../scene/particles/particles.js';
import type { RunSummary } from '../../scene/particles/summary.js';
import type { Sources } from '../../scene/sources.js';
import { fullestOf } from '../company.js';
import { flatPass } from '../flat-strokes.js';
import type { Draft } from '../style.js';
import { keysAt, paintOf, plainLayer, shapeSolids, tableDraft } from '../table-shapes.js';
import { arrowSolids, arrowStrokes, type Arrows } from './shapes.js';

const USUAL_VECTORS = ['vx,vy,vz', 'u,v,w', 'fx,fy,fz', 'mux,muy,muz', 'spx,spy,spz', 'dx,dy,dz', 'nx,ny,nz'];
const MOST_SOLID_ARROWS = 2 ** 20;

function usualVectors({ fields }: Schema): string {
  const found = USUAL_VECTORS.map((names) => names.split(',').filter((name) => isNumeric(findField(fields, name))));
  const names = found.find(({ length }) => length > 1);
  if (!names) throw inputError(withColumnHint(fields, '', 'arrows need their columns, as in --vectors vx,vy,vz'));
  return names.join();
}

/** Returns a column for each component of the vectors. A component that is not given is 0. */
function vectorsOf({ columns, count }: Particles, dimensions: number): Numbers[] {
  return Array.from({ length: dimensions }, (_, axis) => {
    const column = columns[`own:vector${axis}`] as Particles['columns']['color'];
    if (column && isLabels(column)) throw inputError('the columns of --vectors must hold numbers');
    return column ?? new Float64Array(count);
  });
}

function spacingOf(summary: RunSummary, hasDepth: boolean): number {
  const sides = bulkBox({ summary }).flatMap(({ extent }, axis) =>
    extent > 0 && (axis < 2 || hasDepth) ? extent : [],
  );
  const room = sides.reduce((product, side) => product * side, 1);
  return (room / Math.max(1, summary.mostParticles)) ** (1 / (sides.length || 1)) || 1;
}

/** Returns the length of a long vector, or 0 if none has any. */
function longVectorOf({ sample }: RunSummary, hasDepth: boolean): number {
  const vectors = sample ? vectorsOf(sample, hasDepth ? 3 : 2) : [];
  const lengths = Array.from({ length: sample?.count ?? 0 }, (_, row) => Math.hypot(...pointAt(vectors, row)));
  const usable = lengths.filter((length) => length > 0 && length < Infinity);
  return usable.length > 0 ? quantile(usable, 0.95) : 0;
}

/** Returns the row of the arrow that passes nearest to a point. */
function nearestArrow({ tails, tips }: Arrows, point: Vector): number {
  let best = { row: 0, distance: Infinity };
  for (let row = 0; row < tails[0].length; row++) {
    const whole = subtract(pointAt(tips, row), pointAt(tails, row));
    const offset = subtract(point, pointAt(tails, row));
    const share = Math.min(Math.max(dot(offset, whole) / dot(whole, whole), 0), 1);
    const distance = Math.hypot(...add(offset, scaled(whole, -share)));
    if (distance < best.distance) best = { row, distance };
  }
  return best.row;
}

/** All the layers that draw the same vectors draw them to one scale. */
function layerOf(source: ParticleLayer, peers: readonly RunSummary[]): Layer {
  const { hasDepth, particles, summary } = source;
  const style = source.style as ArrowOptions;
  const fullest = fullestOf(peers);
  const spacing = spacingOf(fullest, hasDepth);
  const long = Math.max(...peers.map((peer) => longVectorOf(peer, hasDepth))) || 1;
  const rounded = (value: number) => Number(value.toPrecision(2));
  const { vectors, vectorScale = rounded(spacing / long) } = style;
  const usual = hasDepth
    ? { value: rounded(0.06 * spacing), isPixels: false }
    : { value: rounded(Math.max(0.4, Math.min(1.5, 30 / Math.sqrt(fullest.mostParticles)))), isPixels: true };
  const radius = parseLength('the radius', style.radius) ?? usual;
  if (particles.roles.radius || (hasDepth && radius.isPixels))
    throw inputError(`an arrow's radius is one length${hasDepth ? ', in data units' : ''}`);
  if (particles.mappings.x ?? particles.mappings.y) throw inputError('arrows need linear axes of numbers');
  if (hasDepth && summary.mostParticles > MOST_SOLID_ARROWS)
    throw inputError(`${counted(summary.mostParticles, 'solid arrow')} are over the limit of 2²⁰: --where keeps fewer`);
  const layer = { ...source, radius };

  function arrowsOf(rows: Particles, paint: Float32Array, moment: Moment): Arrows {
    const { x, y, z = x } = rows.columns;
    const tails = hasDepth ? [x, y, z] : [x, y];
    const factor = (keysAt(layer, moment) as ArrowOptions).vectorScale ?? vectorScale;
    const tips = vectorsOf(rows, tails.length).map((values, axis) =>
      new Float64Array(rows.count).map((_, row) => tails[axis][row] + factor * values[row]),
    );
    return { tails, tips, paint };
  }

  // The view leaves room for a long arrow on every side.
  const roomy = {
    ...layer,
    radius: { value: radius.isPixels ? 0 : radius.value, isPixels: false, margin: long * vectorScale },
  };
  const size = radius.isPixels ? `${radius.value}px` : radius.value;
  const plain = plainLayer(roomy, { style: 'arrows', vectors, vectorScale, radius: size });
  if (hasDepth) {
    const solids = shapeSolids(layer, (rows, paint, moment) => {
      const arrows = arrowsOf(rows, paint, moment);
      const shaft = parseLength('the radius', keysAt(layer, moment).radius) ?? radius;
      return { ...arrowSolids(arrows, shaft.value), rowNear: (point) => nearestArrow(arrows, point) };
    });
    return { ...plain, solids };
  }
  const pass = flatPass(layer, async (request) => {
    const rows = await particles.require(dataFrameAt(layer, request.moment.frame));
    return arrowStrokes(arrowsOf(rows, await paintOf(layer, rows, request.moment), request.moment), request);
  });
  return { ...plain, pass };
}

export async function open(given: ArrowOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const vectors = given.vectors ?? usualVectors((await sources.table(given)).schema);
  const names = vectors.split(',');
  if (names.length < 2 || names.length > 3) throw inputError('--vectors takes two or three columns, such as vx,vy,vz');
  const options: ArrowOptions = { ...given, vectors };
  return tableDraft(options, sources, tracks, {
    columnsIn: ({ fields }) =>
      Object.fromEntries(names.map((name, axis) => [`own:vector${axis}`, requireField(fields, name, 'the vectors')])),
    sizeKey: `arrows ${vectors.toLowerCase()}`,
    layerOf,
  });
}
