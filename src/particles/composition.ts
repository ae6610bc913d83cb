/** A study at one picture size: where the data goes, how large and how opaque it is, and each frame's circles. */
import type { CircleColumns } from '../circles/columns.js';
import { cameraAxes, describeCamera, orbitReach, type Camera, type Projection } from '../core/camera.js';
import { inputError } from '../core/errors.js';
import type { Patch, Size } from '../core/image.js';
import { dot, subtract, vector, type Vector } from '../core/vector.js';
import { shortNumber } from '../core/words.js';
import type { Field, Numbers } from '../formats/tables/table.js';
import { crowdOpacity, markerRadius, ONE_PIXEL_RADIUS, relativeSizes, touchingScale } from './defaults.js';
import type { Particles } from './frames.js';
import type { Margins } from './margins.js';
import { describeOrder, inDrawOrder } from './ordering.js';
import { areAxes } from './roles.js';
import type { Study } from './study.js';
import { parseLength, type Length } from './style.js';
import type { Ruler } from './ticks.js';
import { fitViewport, type Area, type Viewport, type Window } from './viewport.js';

/** Axes of one space are drawn to one scale, unless that would leave a sliver this much longer than it is wide. */
const MAX_SLENDERNESS = 12;
const PADDING = 0.035;

/** Each particle's radius is `value` times its radius column or its element's size, if there is either. */
interface RadiusRule extends Length {
  readonly isAutomatic?: boolean;
}

function chooseRadius({ style, roles, survey, nature, camera }: Study, { width, height }: Size): RadiusRule {
  const scale = parseLength('the radius scale', style.radiusScale);
  const isDiameter = style.radius === undefined && /^diameter/i.test(roles.radius?.name ?? '');
  if (roles.radius) return scale ?? { value: isDiameter ? 0.5 : 1, isPixels: false };
  if (scale) throw inputError('a radius scale needs a radius column');
  const given = parseLength('the radius', style.radius);
  if (given) return given;
  const isSolid = nature === 'atoms' || (camera !== undefined && nature === 'points');
  const touching =
    isSolid &&
    survey.sample &&
    touchingScale(survey.sample, survey.mostParticles, camera && nature === 'atoms' ? 3 : 2);
  if (touching)
    return {
      value: touching * (roles.element ? 1.2 : nature === 'atoms' ? 0.9 : 1),
      isPixels: false,
      isAutomatic: true,
    };
  return { value: markerRadius(survey.mostParticles, Math.min(width, height)), isPixels: true };
}

/** The origin comes off before the rounding to float32, so a large offset costs no precision. */
function rescaled(values: Numbers, origin: number, scale: number): Float32Array {
  const results = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) results[i] = (values[i] - origin) * scale;
  return results;
}

export class Composition {
  private readonly radius: RadiusRule;
  private readonly viewport: Viewport;
  private readonly margins: Margins | undefined;
  private readonly opacity: number;
  private readonly isEqual: boolean;
  /** The middle of the data, about which the camera turns. */
  private readonly pivot: Vector;
  /** A sphere is stored as (data − origin)·scale. */
  private readonly stored: { origin: Vector; scale: Vector };

  constructor(
    private readonly study: Study,
    size: Size,
  ) {
    const { style, roles, survey, camera, look, Margins } = study;
    this.radius = chooseRadius(study, size);
    this.pivot = vector((axis) => [survey.ranges.x, survey.ranges.y, survey.ranges.z][axis].middle);
    const given = style.view ?? (look.shading === 'snow' && study.nature === 'flakes' ? [0, 0, 1, 1] : undefined);
    const largest = this.radius.value * (roles.radius ? survey.ranges.radius.max : this.radius.isAutomatic ? 1.2 : 1);
    const wanted = given ?? this.dataWindow(this.radius.isPixels ? 0 : largest);
    const slenderness = Math.abs((wanted[2] - wanted[0]) / (wanted[3] - wanted[1]));
    const isOneSpace = areAxes(roles.x.name, roles.y.name) && Math.max(slenderness, 1 / slenderness) < MAX_SLENDERNESS;
    if (camera && style.aspect === 'stretch') throw inputError('3-D data cannot be stretched; --z none draws it flat');
    this.isEqual = style.aspect
      ? style.aspect === 'equal'
      : camera !== undefined || !this.radius.isPixels || isOneSpace;
    const padding = given ? 0 : PADDING * Math.min(size.width, size.height) + (this.radius.isPixels ? largest : 0);
    const fit = (area: Area) => fitViewport(size, area, wanted, this.isEqual, padding);

    const annotations = {
      axes: style.axes ? this.axes() : undefined,
      key: style.legend ? study.coloring.key : undefined,
      hasLabel: Boolean(style.label),
      background: look.background.bottom,
    };
    this.margins = Margins && new Margins(size, annotations, fit);
    this.viewport = this.margins?.viewport ?? fit({ x: 0, y: 0, ...size });
    this.stored = this.storage();
    this.opacity = this.chooseOpacity();
  }

  /** In the unit square, or for 3-D data in the space that `projectionAt` looks at. */
  circles(particles: Particles): CircleColumns {
    const { style, coloring } = this.study;
    const columns = inDrawOrder(particles, style);
    const { x, y, z, radius, alpha, element } = columns;
    const { origin, scale } = this.stored;
    const centre = [x, y, z].map((values, axis) => (values ? rescaled(values, origin[axis], scale[axis]) : 0));
    const unit = this.radiusInPixels / this.viewport.side;
    const sizeOf = relativeSizes(element);
    const automatic = (row: number) => Math.max(ONE_PIXEL_RADIUS / this.viewport.side, unit * sizeOf(row));
    const size = radius
      ? rescaled(radius, 0, unit)
      : !this.radius.isAutomatic
        ? unit
        : element
          ? new Float32Array(x.length).map((_, row) => automatic(row))
          : automatic(0);
    const { channels = [1, 1, 1], ...palette } = coloring.colors(columns);
    const opacity = alpha ? rescaled(alpha, 0, this.opacity) : this.opacity;
    return { count: particles.count, parts: [...centre, size, ...channels, opacity], ...palette };
  }

  /** The pivot stays where the first frame's camera puts it. */
  projectionAt(camera: Camera, frame: number): Projection {
    const [first, axes] = [cameraAxes(camera), cameraAxes(camera, this.study.orbit ? frame / this.study.orbit : 0)];
    const pivot = vector((axis) => subtract(this.pivot, this.stored.origin)[axis] * this.stored.scale[axis]);
    const row = (name: keyof Projection, sign: number, lift = 0) => {
      const [a, b, c] = axes[name].map((value) => Math.fround(sign * value));
      return [a, b, c, Math.fround(sign * (dot(first[name], pivot) - dot(axes[name], pivot)) + lift)] as const;
    };
    const [signX, signY] = this.viewport.scale.map(Math.sign);
    // Lifting the depths keeps them clear of the tiny numbers that some GPUs flush to zero.
    return { right: row('right', signX), up: row('up', signY), toward: row('toward', 1, 2) };
  }

  patches(frame: number, { step, time }: Pick<Particles, 'step' | 'time'>): readonly Patch[] {
    const { label } = this.study.style;
    const pattern =
      label === true ? (time ? 'time {time}' : step ? 'step {step}' : 'frame {frame}') : label || undefined;
    // A clock kept by adding steps reads 0.30000000000000004.
    const clock = time?.replace(/^-?\d*\.\d{12,}(e[-+]?\d+)?$/i, (text) =>
      String(Number(Number(text).toPrecision(12))),
    );
    const values: Record<string, string> = { frame: String(frame), step: step ?? '', time: clock ?? '' };
    return this.margins?.patches(pattern?.replace(/\{(frame|step|time)\}/g, (_, name: string) => values[name])) ?? [];
  }

  /** What was chosen, in words. */
  choices(): Record<string, string> {
    const { roles, style, camera, orbit, coloring, notes } = this.study;
    const { window } = this.viewport;
    const { value, isPixels, isAutomatic } = this.radius;
    const length = `${shortNumber(value)}${isPixels ? 'px' : ''}`;
    const positions = [roles.x, roles.y, ...(camera && roles.z ? [roles.z] : [])].map(({ name }) => name).join(', ');
    const derivation = roles.x.isDerived ? notes : [];
    const view = window.map((edge, i) => shortNumber(edge, window[2 + (i % 2)] - window[i % 2])).join();
    return {
      position: [positions, ...derivation].join(': '),
      radius: roles.radius
        ? `${roles.radius.name} × ${length}`
        : isAutomatic && roles.element
          ? `${length} × each element's size`
          : length,
      color: coloring.description,
      alpha: roles.alpha ? `${roles.alpha.name} × ${shortNumber(this.opacity)}` : String(this.opacity),
      order: camera ? 'by depth' : describeOrder(roles, style),
      view: `${view}, ${this.isEqual ? 'to one scale' : 'stretched'}`,
      ...(camera && { camera: describeCamera(camera) + (orbit ? `, turning once in ${orbit} frames` : '') }),
    };
  }

  /** Where the axes are stretched, a radius is in units of x. */
  private get radiusInPixels(): number {
    return this.radius.value * (this.radius.isPixels ? 1 : Math.abs(this.viewport.scale[0]));
  }

  private dataWindow(margin: number): Window {
    const {
      survey: { ranges },
      camera,
      orbit,
    } = this.study;
    const seen = camera ? [ranges.right, ranges.up] : [ranges.x, ranges.y];
    let middles = seen.map(({ middle }) => middle);
    let halves = seen.map(({ extent }) => extent / 2);
    if (camera && orbit) {
      const { right, up } = cameraAxes(camera);
      middles = [dot(right, this.pivot), dot(up, this.pivot)];
      halves = orbitReach(camera)(vector((axis) => [ranges.x, ranges.y, ranges.z][axis].extent / 2));
    }
    // A single point, or a level line, still needs some room around it.
    const [halfX, halfY] = halves.map(
      (half, axis) => half + margin || Math.max(...halves, 1e-6 * Math.abs(middles[axis])) || 1,
    );
    return [middles[0] - halfX, middles[1] - halfY, middles[0] + halfX, middles[1] + halfY];
  }

  private axes(): [Ruler, Ruler] {
    const { roles, camera, orbit } = this.study;
    const rulerOf = ({ name, isDate }: Field): Ruler => ({ title: name, scale: isDate ? 'date' : 'linear' });
    if (!camera) return [rulerOf(roles.x), rulerOf(roles.y)];
    const { right, up } = cameraAxes(camera);
    const [across, upward] = [right, up].map((axis) => [roles.x, roles.y, roles.z][axis.indexOf(1)]);
    if (across && upward && !orbit) return [rulerOf(across), rulerOf(upward)];
    throw inputError('axes need a flat view of 3-D data: choose the camera xy, xz or yz, with no orbit');
  }

  private storage(): { origin: Vector; scale: Vector } {
    const { origin, scale, side } = this.viewport;
    const { camera } = this.study;
    if (!camera) return { origin: [...origin, 0], scale: [scale[0] / side, scale[1] / side, 1] };
    const { right, up, toward } = cameraAxes(camera);
    return {
      origin: vector((axis) => right[axis] * origin[0] + up[axis] * origin[1] + toward[axis] * dot(toward, this.pivot)),
      scale: vector(() => Math.abs(scale[0]) / side),
    };
  }

  private chooseOpacity(): number {
    const { style, roles, survey, look } = this.study;
    const { max } = survey.ranges.alpha;
    if (roles.alpha) return 1 / (roles.alpha.fullScale ?? Math.max(1, max));
    const given = parseLength('the opacity', style.alpha);
    if (given) return given.value;
    if (look.shading !== 'flat' || this.study.camera || !survey.sample) return look.shading === 'snow' ? 0.5 : 1;
    const {
      columns: { x, y, radius },
      count,
    } = survey.sample;
    const { origin, scale, side } = this.viewport;
    const [xs, ys] = [x, y].map((values, axis) =>
      new Float64Array(values).map((value) => (value - origin[axis]) * scale[axis]),
    );
    const meanSquare = radius ? new Float64Array(radius).reduce((total, value) => total + value * value, 0) / count : 1;
    return crowdOpacity(xs, ys, survey.mostParticles, Math.PI * this.radiusInPixels ** 2 * meanSquare, side);
  }
}
