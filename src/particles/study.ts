/** Reads a whole run once, and settles everything about its look that does not depend on the picture's size. */
import type { Look } from '../circles/look.js';
import { cameraAxes, chooseCamera, type Camera } from '../core/camera.js';
import { inputError } from '../core/errors.js';
import { counted } from '../core/words.js';
import { quoted } from '../formats/tables/cells.js';
import type { Layout, Numbers, TableSource } from '../formats/tables/table.js';
import { chooseColoring, type Coloring } from './coloring.js';
import { chooseLook } from './css.js';
import { ParticleReader, type Particles } from './frames.js';
import type { Margins } from './margins.js';
import { packed } from './positions.js';
import { areAxes, chooseRoles, type Roles } from './roles.js';
import { validateStyle, type ParticleStyle } from './style.js';
import { Range, Survey } from './survey.js';

const STILL_ORBIT_FRAMES = 120;

export interface Study {
  readonly style: ParticleStyle;
  readonly reader: ParticleReader;
  readonly roles: Roles;
  readonly nature: Layout['nature'];
  readonly notes: Layout['notes'];
  readonly survey: Survey;
  readonly look: Look;
  readonly coloring: Coloring;
  /** Set for 3-D data. */
  readonly camera?: Camera;
  /** Frames in one turn of the camera, if it turns. */
  readonly orbit?: number;
  /** The particles of a run of one frame, kept so that they are not read again. */
  readonly onlyFrame?: Particles;
  /** Loaded, with its font, only for a picture that has text. */
  readonly Margins?: typeof Margins;
  readonly warnings: readonly string[];
}

export type DensityMeter = (coordinates: Float64Array, dimensions: 2 | 3) => Promise<Numbers>;

/** Axes that are not of one space are each measured in their own extent. */
function densityOf({ columns: { x, y, z } }: Particles, roles: Roles, measure: DensityMeter): Promise<Numbers> {
  const axes = z && new Range().add(z).extent > 0 ? [x, y, z] : [x, y];
  const evened = (values: Numbers) => {
    const { min, extent } = new Range().add(values);
    return new Float64Array(values).map((value) => (value - min) / (extent || 1));
  };
  return measure(packed(areAxes(roles.x.name, roles.y.name) ? axes : axes.map(evened)), axes.length === 3 ? 3 : 2);
}

function neededNames({ x, y, z, radius, alpha }: Roles): string {
  return [x, y, z, radius, alpha].flatMap((field) => field?.name ?? []).join(', ');
}

function warningsOf(
  { dropped, uncolored, notPositive, ranges }: Survey,
  roles: Roles,
  { colorScale, view }: ParticleStyle,
  hasDepth: boolean,
): string[] {
  const misses = ({ min, max }: Range, from: number, to: number) =>
    max < Math.min(from, to) || min > Math.max(from, to);
  const [across, up] = hasDepth ? [ranges.right, ranges.up] : [ranges.x, ranges.y];
  return [
    dropped > 0 && `${counted(dropped, 'row')} dropped for lack of a usable value in one of ${neededNames(roles)}`,
    uncolored > 0 && `${counted(uncolored, 'particle')} drawn grey for a missing ${roles.color?.name}`,
    colorScale === 'log' &&
      notPositive > 0 &&
      `${counted(notPositive, 'particle')} drawn grey, since a log scale cannot show 0 or less`,
    view &&
      (misses(across, view[0], view[2]) || misses(up, view[1], view[3])) &&
      'no particle has its centre in the view',
  ].filter((warning) => typeof warning === 'string');
}

async function fontWarnings(
  { x, y, z }: Roles,
  { key }: Coloring,
  { axes, legend, label }: ParticleStyle,
): Promise<string[]> {
  const text = (await import('./typeface.js')).firstUnprintable([
    ...(axes ? [x.name, y.name, z?.name ?? ''] : []),
    ...(legend && key ? [key.title, ...('swatches' in key ? key.swatches.map(([name]) => name) : [])] : []),
    String(label),
  ]);
  return text === undefined ? [] : [`the bundled font lacks some letters of ${quoted(text)}, which are drawn as boxes`];
}

export async function study(
  source: TableSource,
  style: ParticleStyle,
  measure: DensityMeter,
  signal?: AbortSignal,
): Promise<Study> {
  validateStyle(style);
  chooseLook(style);
  const camera = chooseCamera({ ...style, camera: style.camera ?? (style.view && !style.orbit ? 'xy' : undefined) });
  const reader: ParticleReader = new ParticleReader(
    source,
    (layout) => chooseRoles(layout, style),
    style.decimal,
    (particles) => densityOf(particles, reader.roles, measure),
  );
  const survey = new Survey(cameraAxes(camera), style.colorScale === 'category');
  let onlyFrame: Particles | undefined;
  for await (const particles of reader.frames()) {
    signal?.throwIfAborted();
    survey.add(particles);
    onlyFrame = survey.frames === 1 ? particles : undefined;
  }
  const { roles } = reader;
  if (!survey.sample) {
    const reason =
      survey.dropped > 0 ? `all ${counted(survey.dropped, 'row')} lack one of ${neededNames(roles)}` : 'it has no rows';
    throw inputError(`${source.name} has nothing to draw: ${reason}`);
  }

  const { nature, notes } = survey.sample.layout;
  const wantsCamera = style.camera !== undefined || Boolean(style.orbit);
  const isSnow = (style.shading ?? (nature === 'flakes' && !wantsCamera ? 'snow' : undefined)) === 'snow';
  const hasDepth = roles.z !== undefined && !isSnow && (survey.ranges.z.extent > 0 || wantsCamera);
  if (wantsCamera && !hasDepth)
    throw inputError('a camera or an orbit needs 3-D data, with a z column and without snow shading');
  const shading = style.shading ?? (isSnow ? 'snow' : hasDepth || nature === 'atoms' ? 'sphere' : 'flat');
  const wholeRun = survey.frames > 1 ? survey.frames : STILL_ORBIT_FRAMES;
  const coloring = await chooseColoring(roles, survey, style);
  if (style.legend && !coloring.key) throw inputError('a legend needs a column to colour by');

  const hasText = style.legend === true || style.axes === true || Boolean(style.label);
  return {
    style,
    reader,
    roles,
    nature,
    notes,
    survey,
    coloring,
    onlyFrame,
    warnings: [
      ...reader.warnings,
      ...warningsOf(survey, roles, style, hasDepth),
      ...(hasText ? await fontWarnings(roles, coloring, style) : []),
    ],
    look: chooseLook({ ...style, shading }),
    camera: hasDepth ? camera : undefined,
    orbit: style.orbit === true ? wholeRun : style.orbit || undefined,
    Margins: hasText ? (await import('./margins.js')).Margins : undefined,
  };
}
