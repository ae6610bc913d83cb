/** Lays a scene out at one size: where each panel is, what it shows in each frame, and what stands around it. */
import { inputError } from '../core/errors.js';
import type { Area, Size } from '../core/image.js';
import { ceilDiv, evenSample } from '../core/math.js';
import type { Backend } from '../gpu/backend.js';
import { pickOptions } from '../options/option.js';
import { VIEW_OPTIONS, type ViewOptions } from '../options/view.js';
import { axisScalesOf, inDataUnits, throughScales } from './axis-scales.js';
import { chooseCamera } from './camera.js';
import type { ColorScale } from './color-scale.js';
import { extentOf, type Bounds, type Viewpoint } from './fit.js';
import type { Survey } from './layer.js';
import { moves, valuesAt } from './motion.js';
import type { Margins } from './overlay/marks.js';
import type { Panel, Scene } from './scene.js';
import { aspectKey, centreAt, fitExtent, windowAround, type Extent, type View } from './view.js';

const PLACES_ON_PATH = 24;
/** The shape that suits a panel whose axes are stretched. */
const STRETCHED_SHAPE = 1.2;

export interface Layout {
  readonly size: Size;
  readonly columns: number;
  /** Each panel's view before any keyframes move it, and the keys that give it with no fitting. */
  readonly views: readonly View[];
  readonly pinned: readonly ViewOptions[];
  readonly isMoving: boolean;
  readonly margins?: Margins;
  /** The colour scale of each group of passes that colour a value in each pixel. */
  readonly scales?: ReadonlyMap<string, { readonly scale: ColorScale; readonly refit: () => Promise<ColorScale> }>;
  /** A view that does not move is the same object in every frame. */
  viewAt(panel: number, frame: number): View;
}

export interface LayoutRequest {
  /** View options that override each panel's own. */
  readonly view?: ViewOptions;
  /** The first frame that is drawn. */
  readonly start: number;
  readonly backend: () => Promise<Backend>;
  readonly signal?: AbortSignal;
}

/** How one panel is seen, before the picture's size is known. */
interface Outlook {
  readonly panel: Panel;
  /** The view options, with the first keyframe's camera and window, and without any zoom or focus that moves. */
  readonly options: ViewOptions;
  readonly viewpoint: Viewpoint;
  /** Panels with the same key share their view. */
  readonly key: string;
}

function viewpointOf({ hasDepth, orbit, layers }: Panel, options: ViewOptions): Viewpoint {
  const isOrbiting = orbit !== undefined;
  if (!hasDepth) {
    if (options.camera ?? isOrbiting)
      throw inputError('a camera or an orbit needs 3-D data, with a z column and without snow shading');
    for (const name of ['perspective', 'clip'] as const)
      if (options[name]) throw inputError(`--${name} needs 3-D data`);
    return { isOrbiting };
  }
  if ((options.aspect ?? 'equal') !== 'equal') throw inputError('3-D data cannot be stretched; --z none draws it flat');
  const flat = layers.find(({ layer }) => !layer.hasDepth);
  const preferred = layers.find(({ layer }) => layer.usual?.camera)?.layer.usual?.camera;
  // A window that is given with no camera is one of x and y.
  const implied = options.view && !isOrbiting ? 'xy' : undefined;
  const usual = flat ? 'xy' : (preferred ?? implied);
  const camera = chooseCamera({ ...options, camera: options.camera ?? usual });
  if (
    flat &&
    (camera.azimuth !== 0 || camera.elevation !== 0 || camera.upAxis !== 1 || isOrbiting || options.perspective)
  )
    throw inputError(`${flat.layer.name} is flat, so the 3-D layers beside it can only be seen with the camera xy`);
  const untraced = options.perspective && layers.find(({ layer }) => layer.usual?.perspective === false);
  if (untraced)
    throw inputError(`perspective is for solids, and ${untraced.layer.name} was not made with the style solid`);
  return { camera, isOrbiting };
}

function outlookOf(given: Panel, { lastFrame }: Scene, overrides: ViewOptions = {}): Outlook {
  const tracks = Object.fromEntries(Object.entries(given.tracks).filter(([key]) => !(key in overrides)));
  const panel = { ...given, tracks };
  const movedAt = (frame: number): ViewOptions => valuesAt(tracks, { frame, last: lastFrame });
  const still = pickOptions(VIEW_OPTIONS, { ...panel.options, ...overrides });
  const options = {
    ...still,
    ...movedAt(0),
    ...('zoom' in tracks && { zoom: 1 }),
    ...('focus' in tracks && { focus: undefined }),
  };
  const path =
    'camera' in tracks
      ? [...evenSample(lastFrame, PLACES_ON_PATH), lastFrame].map((frame) =>
          chooseCamera({ ...options, ...movedAt(frame) }),
        )
      : undefined;
  const viewpoint = { ...viewpointOf(panel, options), path };
  // This call throws, before anything is drawn, if an axis's scale cannot show the window.
  throughScales(options, axisScalesOf(panel.options));
  const space = panel.layers.find(({ layer }) => layer.space)?.layer.space;
  const titles = panel.layers[0].layer.rulers?.map(({ title, zone }) => [title, zone]);
  return {
    panel,
    options,
    viewpoint,
    key: JSON.stringify([options, viewpoint, tracks, axisScalesOf(panel.options), titles, space]),
  };
}

/**
 * Returns the keys that give a view with nothing left to fit. Drawing always goes by these, so a saved scene has the
 * same pixels.
 */
function pin({ panel, options, viewpoint }: Outlook, view: View): ViewOptions {
  const { camera, window, aspect } = view;
  const angles = camera && {
    camera: [camera.azimuth, camera.elevation] as const,
    up: (['x', 'y', 'z'] as const)[camera.upAxis],
  };
  const shape: ViewOptions = { aspect: aspectKey(aspect) };
  const unfitted = { ...options, ...(angles ?? shape) };
  if (options.view && !viewpoint.path) return unfitted;
  const halves = [0, 1].map((axis) => window[axis + 2] / 2 - window[axis] / 2);
  const edges = camera ? windowAround([0, 0], halves) : inDataUnits(window, axisScalesOf(panel.options));
  const isExact =
    VIEW_OPTIONS.view.type.accepts(edges) &&
    (panel.options.yScale !== 'mercator' || Math.max(-edges[1], edges[3]) < 90);
  const isShowable = isExact && edges.every((edge, i) => edge > 0 || axisScalesOf(panel.options)?.[i % 2] !== 'log');
  return isShowable ? { ...unfitted, view: edges, focus: camera && centreAt(view, 0), zoom: undefined } : unfitted;
}

/** Returns the number of columns in which panels of this shape come out largest. */
function bestColumns(count: number, { width, height }: Size, { window, aspect }: Extent): number {
  const shape = aspect ? Math.abs((window[2] - window[0]) / (window[3] - window[1]) / aspect) || 1 : STRETCHED_SHAPE;
  const widthIn = (columns: number) => Math.min(width / columns, (shape * height) / ceilDiv(count, columns));
  // Among grids that are nearly as good, the one with the fewest gaps wins, and then the widest.
  const worth = (columns: number) => widthIn(columns) * (1 - 0.02 * ((columns - (count % columns)) % columns));
  return evenSample(count, count).reduce((best, i) => (worth(i + 1) >= worth(best) ? i + 1 : best), 1);
}

function surveyPanel(
  { panel, options, viewpoint }: Outlook,
  { lastFrame }: Scene,
  request: LayoutRequest,
): Promise<Survey[]> {
  const isFitted = !options.view && !viewpoint.isOrbiting && !viewpoint.path;
  const moment = { frame: request.start, last: lastFrame };
  return Promise.all(
    panel.layers.map(({ layer }) =>
      layer.survey({ ...request, moment, camera: isFitted ? viewpoint.camera : undefined }),
    ),
  );
}

function hasOverlay({ options, panels }: Scene): boolean {
  const isMarked = ({ options: { title, axes, tripod, scaleBar }, layers }: Panel) =>
    [title, axes, tripod, scaleBar, ...layers.map(({ keys }) => keys.names)].some(Boolean);
  return panels.length > 1 || Boolean(options.legend) || Boolean(options.label) || isMarked(panels[0]);
}

/** Does all the work that needs the data, and returns a synchronous function that lays the scene out at any size. */
export async function prepareLayout(scene: Scene, request: LayoutRequest): Promise<(size: Size) => Layout> {
  const outlooks = scene.panels.map((panel) => outlookOf(panel, scene, request.view));
  const surveys = await Promise.all(outlooks.map((outlook) => surveyPanel(outlook, scene, request)));
  const bounds = outlooks.map(({ key }): Bounds[] =>
    surveys.flatMap((inPanel, i) => (outlooks[i].key === key ? inPanel.map((survey) => survey.bounds) : [])),
  );
  const isViewShared = outlooks.every(({ key }) => key === outlooks[0].key);
  const arrange =
    hasOverlay(scene) && (await (await import('./overlay/overlay.js')).prepareOverlay(scene, surveys, isViewShared));

  function extentIn(i: number, cell: Size, options: ViewOptions, viewpoint = outlooks[i].viewpoint): Extent {
    return extentOf(bounds[i], cell, throughScales(options, axisScalesOf(scene.panels[i].options)), viewpoint);
  }

  return (size) => {
    const count = outlooks.length;
    const columns = Math.min(
      count,
      scene.options.columns ?? (count > 1 ? bestColumns(count, size, extentIn(0, size, outlooks[0].options)) : 1),
    );
    const cell = { width: size.width / columns, height: size.height / ceilDiv(count, columns) };
    const viewIn = (i: number, extent: Extent, area: Area) =>
      fitExtent(extent, { cell, orbit: scene.panels[i].orbit, lastFrame: scene.lastFrame }, size, area);

    function place(options: readonly ViewOptions[]): { views: readonly View[]; margins?: Margins } {
      const extents = new Map<string, Extent>();
      outlooks.forEach(({ key }, i) => {
        if (!extents.has(key)) extents.set(key, extentIn(i, cell, options[i]));
      });
      const fit = (i: number, area: Area) => viewIn(i, extents.get(outlooks[i].key) as Extent, area);
      return arrange ? arrange(size, columns, fit) : { views: [fit(0, { x: 0, y: 0, ...size })] };
    }

    const pinned = place(outlooks.map(({ options }) => options)).views.map((view, i) => pin(outlooks[i], view));
    const { views, margins } = place(pinned);
    const isMoving = outlooks.map(
      ({ panel }) => moves(panel.tracks) || panel.layers.some(({ tracks }) => moves(tracks)),
    );
    const latest = [...views];

    function viewAt(i: number, frame: number): View {
      if (!isMoving[i] || latest[i].frame === frame) return latest[i];
      const { panel } = outlooks[i];
      const options = { ...pinned[i], ...valuesAt(panel.tracks, { frame, last: scene.lastFrame }) };
      const extent = extentIn(i, cell, options, viewpointOf(panel, options));
      latest[i] = { ...viewIn(i, extent, views[i].area), frame, fitted: views[i] };
      return latest[i];
    }

    return { size, columns, views, pinned, margins, isMoving: isMoving.includes(true), viewAt };
  };
}
