/** A mesh and a colour for each label or level of a volume. */
import { meshOf } from '../../compute/isosurface/extract.js';
import { labelBoxes, maskOf } from '../../compute/isosurface/labels.js';
import { suggestSurface } from '../../compute/isosurface/threshold.js';
import { sampleGridOf, isovalueFor, type BuiltInVolume } from '../../compute/isosurface/volume-grid.js';
import { fromHex, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { readAhead } from '../../core/pace.js';
import { POOL } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import type { NamedMesh } from '../../data/mesh.js';
import type { Volume } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { MESH_OPTIONS, PARTS_OPTIONS, type PartsOptions } from '../../options/isosurface.js';
import { pickOptions } from '../../options/option.js';
import { categoryColor, parsePalette } from '../../scene/palettes.js';

export const IVORY = fromHex(0xf2dcb8);
/** The opacity and the colours of the levels that enclose others. */
const OUTER_OPACITY = 0.3;
const OUTER_COLORS = [0xe59a7a, 0x6fa8dc, 0x8fc98a].map(fromHex);

/** The colours of an orbital's positive and negative lobes. */
const LOBE_COLORS = [0x3b78d8, 0xe8703a].map(fromHex);

/** A level that comes with its opposite bounds a lobe, whose inside lies away from zero. */
const isLobeAmong = (value: number, values: readonly number[]) => value !== 0 && values.includes(-value);

/** @internal */
export const segmentsOf = (volume: Volume | BuiltInVolume) => ('builtIn' in volume ? undefined : volume.segments);

/** Throws if a caller's samples, size or axes are unusable. Making the volume's grid checks them all. */
function requireSoundVolume(volume: Volume): void {
  sampleGridOf(volume);
}

/** @internal Returns the options with the labels or the levels that suit the volume, if they name none. */
export function withSurfaces<O extends Pick<PartsOptions, 'labels' | 'levels'> & { readonly iso?: unknown }>(
  volume: Volume | BuiltInVolume,
  options: O,
): O & { readonly reason?: string } {
  if ((options.labels ?? options.levels ?? options.iso) !== undefined) return options;
  if ('builtIn' in volume)
    return { ...options, iso: isovalueFor(sampleGridOf(volume), undefined), reason: "this volume's own" };
  requireSoundVolume(volume);
  const { iso, kind, reason } = suggestSurface(volume);
  if (kind === 'labels') return { ...options, reason, labels: 'all' };
  if (kind === 'signs') return { ...options, reason, levels: [iso, -iso] };
  return { ...options, reason, iso };
}

function opacitiesOf(given: number | string | undefined, values: readonly number[]): (number | undefined)[] {
  const entries = (given === undefined ? [] : String(given).split(',')).map((text) => {
    const [opacity, value] = text
      .split('=')
      .reverse()
      .map((part) => (part.trim() === '' ? NaN : Number(part)));
    if (!(opacity >= 0 && opacity <= 1)) throw inputError(`an opacity must be from 0 to 1, not ${quoted(text)}`);
    if (text.includes('=') && !values.includes(value))
      throw inputError(`the opacity ${quoted(text)} is for none of ${values.join(', ')}`);
    return { opacity, value: text.includes('=') ? value : undefined };
  });
  const inTurn = entries.filter(({ value }) => value === undefined);
  return values.map(
    (surface, i) =>
      (entries.find(({ value }) => value === surface) ?? inTurn.at(Math.min(i, inTurn.length - 1)))?.opacity,
  );
}

/** @internal */
export async function colorsFor(
  values: readonly number[],
  { labels, color, palette = color, alpha }: PartsOptions,
  segments?: Volume['segments'],
): Promise<Color[]> {
  const { named, list = [] } = palette === undefined ? {} : await parsePalette(palette);
  const opacities = opacitiesOf(alpha, values);
  const innermost = Math.max(...values);
  return values.map((value, i) => {
    const isLobe = !labels && isLobeAmong(value, values);
    const isOuter = !labels && (isLobe ? Math.abs(value) : value) < innermost;
    const outerOrInner = isOuter ? OUTER_COLORS[i % OUTER_COLORS.length] : IVORY;
    const ofLevel = isLobe ? LOBE_COLORS[Number(value < 0)] : outerOrInner;
    // A label keeps its colour whichever others are drawn.
    const usual = labels ? (segments?.get(value)?.color ?? categoryColor(Math.abs(value - 1))) : ofLevel;
    const [red, green, blue, opacity] =
      named?.get(String(value)) ?? named?.get(segments?.get(value)?.name ?? '') ?? list.at(i % list.length) ?? usual;
    return [red, green, blue, opacities[i] ?? (opacity === 1 && isOuter ? OUTER_OPACITY : opacity)];
  });
}

/**
 * Returns the meshes of `labels`, which are always closed, or of `levels`, or else of `iso`. A level's mesh may be
 * empty.
 */
export async function extractParts(
  renderer: Backend,
  volume: Volume | BuiltInVolume,
  given: PartsOptions = {},
): Promise<NamedMesh[]> {
  return meshParts(renderer, volume, withSurfaces(volume, checkOptions(PARTS_OPTIONS, given)), false);
}

/** Throws if a volume whose labels are `known` has none, or lacks one that is wanted. */
function requireLabels(wanted: readonly number[], known: readonly number[]): void {
  if (known.length === 0) throw inputError('it has no labels: every sample is 0');
  const present = new Set(known);
  const missing = wanted.find((label) => !present.has(label));
  if (missing === undefined) return;
  const listed = known.slice(0, 50).join(', ') + (known.length > 50 ? ', …' : '');
  throw inputError(`it has no label ${missing}. They are: ${listed}`);
}

/** Returns the volume and the isovalue to mesh for a level. A negative lobe is meshed from the negated samples. */
function levelSource(volume: Volume | BuiltInVolume, value: number, values: readonly number[]) {
  const isNegated = value < 0 && isLobeAmong(value, values) && 'samples' in volume;
  if (!isNegated) return { source: volume, iso: value };
  return { source: { ...volume, samples: Float32Array.from(volume.samples, (sample) => -sample) }, iso: -value };
}

/**
 * @internal Meshes each label or level. `isShared` uses shared memory, so that workers can measure and write the
 * meshes.
 */
export async function meshParts(
  renderer: Backend,
  volume: Volume | BuiltInVolume,
  options: PartsOptions,
  isShared: boolean,
): Promise<NamedMesh[]> {
  const { labels, levels, iso } = options;
  if ([labels, levels, iso].filter((each) => each !== undefined).length > 1)
    throw inputError('give one of labels, levels and iso');
  const grid = sampleGridOf(volume);
  if (labels && 'builtIn' in volume) throw inputError('a built-in volume has no labels');
  const boxes = labels && labelBoxes(volume as Volume);
  const known = [...(boxes?.keys() ?? [])].sort((a, b) => a - b);
  const values = [...new Set(labels === 'all' ? known : (labels ?? levels ?? [isovalueFor(grid, iso)]))];
  if (boxes) requireLabels(values, known);
  const segments = segmentsOf(volume);
  const colors = await colorsFor(values, options, segments);
  const meshAt = async (i: number): Promise<NamedMesh | undefined> => {
    if (i >= values.length) return undefined;
    const value = values[i];
    const box = boxes?.get(value);
    const { source, iso: level } = box
      ? { source: await maskOf(volume as Volume, value, box), iso: 0.5 }
      : levelSource(volume, value, values);
    const mesh = await meshOf(renderer, source, { ...pickOptions(MESH_OPTIONS, options), iso: level }, isShared);
    return {
      ...mesh,
      name: (box && segments?.get(value)?.name) ?? `${box ? 'label' : 'level'} ${value}`,
      value,
      color: colors[i],
    };
  };
  const parts: NamedMesh[] = [];
  for await (const part of readAhead(meshAt, () => POOL.size)) parts.push(part);
  return parts;
}
