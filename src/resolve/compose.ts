/** Puts finished layers together as a scene. */
import { inputError } from '../core/errors.js';
import { counted } from '../core/words.js';
import { withPrintSize, type PanelOptions, type SceneOptions } from '../options/scene.js';
import { tracePass } from '../render/solids/pass.js';
import { axisScalesOf } from '../scene/axis-scales.js';
import { parseBackground, type Background } from '../scene/background.js';
import type { Layer } from '../scene/layer.js';
import { moves, MOVING_STILL_FRAMES, type Tracks } from '../scene/motion.js';
import type { Panel, PlacedLayer, Scene } from '../scene/scene.js';
import { traceOf } from '../scene/solids/trace.js';

export interface PanelParts {
  readonly options: PanelOptions;
  readonly tracks: Tracks;
  readonly layers: readonly PlacedLayer[];
}

/**
 * Returns a panel's passes. All its solids are one pass, which stands where the first of them does, and volumes among
 * them come last.
 */
function buildPasses({ layers: placed, options }: PanelParts, background: Background): Panel['passes'] {
  const layers = placed.map(({ layer }) => layer);
  const traced = layers.filter(({ solids }) => solids);
  const allSolids = traced.flatMap(({ solids }) => solids ?? []);
  const trace = traced.length > 0 ? traceOf(allSolids, options, background) : undefined;
  const inTurn = layers.flatMap((layer) => {
    if (layer.pass && !(trace && layer.passAmong)) return { pass: layer.pass, layers: [layer] };
    return trace && layer === traced[0] ? { pass: tracePass(trace), layers: traced } : [];
  });
  const among = layers.flatMap((layer) =>
    trace && layer.passAmong ? { pass: layer.passAmong(trace), layers: [layer] } : [],
  );
  return [...inTurn, ...among];
}

function timingOf(options: SceneOptions, panels: readonly PanelParts[], layers: readonly Layer[]) {
  const { start = 0, stride = 1, frames } = options;
  const tracks = panels.flatMap((panel) => [panel, ...panel.layers].map((part) => part.tracks)).filter(moves);
  const keyframes = tracks.flatMap((byKey) => Object.values(byKey).flat());
  const keyframeEnd = keyframes.reduce((end, { frame }) => Math.max(end, frame + 1), 0);
  const dataFrames = Math.max(...layers.map(({ frameCount }) => frameCount ?? 1));
  const askedEnd = frames !== undefined && start >= 0 ? start + frames * stride : undefined;
  const motionFrames = askedEnd ?? [dataFrames, keyframeEnd].find((count) => count > 1) ?? MOVING_STILL_FRAMES;
  const orbits = panels.map(({ options: { orbit } }) => (orbit === true ? motionFrames : orbit || undefined));

  // A camera that is told to keep still shows a still for as many frames as are asked for.
  const heldFrames = panels.some((panel) => panel.options.orbit === false) ? (askedEnd ?? 1) : 1;
  const stillFrames = Math.max(tracks.length > 0 ? motionFrames : heldFrames, ...orbits.map((orbit) => orbit ?? 1));
  const totalFrames = Math.max(keyframeEnd, dataFrames > 1 ? dataFrames : stillFrames);
  // Frames chosen with --start are a part of the data's run, and look as they do when all of it is drawn.
  const endsAsAsked = askedEnd !== undefined && !(dataFrames > 1 && options.start !== undefined);
  const isEndless = layers.some(({ frameCount }) => frameCount === undefined);
  const drawsAllMotion = isEndless && totalFrames > 1 && (options.start ?? options.stride) === undefined;
  return {
    orbits,
    frameCount: isEndless ? undefined : totalFrames,
    lastFrame: endsAsAsked ? askedEnd - stride : totalFrames - 1,
    frames: frames ?? (drawsAllMotion ? totalFrames : undefined),
  };
}

function doubtsAbout(layers: readonly Layer[]): string[] {
  const most = Math.max(...layers.map(({ frameCount }) => frameCount ?? 1));
  return layers.flatMap(({ name, frameCount = 1 }) =>
    frameCount > 1 && frameCount < most
      ? `${name} has only ${counted(frameCount, 'frame')} of the ${most}, so it stays at its last`
      : [],
  );
}

/** Puts panels together as a scene. `given` has the scene's own keys. */
export function compose(given: SceneOptions, parts: readonly PanelParts[]): Scene {
  const options = withPrintSize(given);
  const placed = parts.flatMap((panel) => panel.layers);
  const layers = placed.map(({ layer }) => layer);
  const [{ name, whyEmpty }] = layers;
  if (layers.every((layer) => layer.whyEmpty) && !parts[0].options.view)
    throw inputError(`${name} has nothing to draw: ${whyEmpty}`);
  const background = parseBackground(options.background, layers[0].background);
  const { orbits, frames, ...timing } = timingOf(options, parts, layers);
  const panels = parts.map((panel, i) => {
    const { xTitle, yTitle, axes = (xTitle ?? yTitle) !== undefined || undefined, scaleBar } = panel.options;
    const unit =
      panel.options.unit ?? (scaleBar ? panel.layers.map(({ layer }) => layer.usual?.unit).find(Boolean) : undefined);
    const unscaled = axisScalesOf(panel.options) && panel.layers.find(({ layer }) => !layer.columns);
    if (unscaled) throw inputError(`--x-scale and --y-scale are for tables, and ${unscaled.layer.name} is none`);
    const hasDepth = panel.layers.some(({ layer }) => layer.hasDepth);
    return {
      ...panel,
      options: { ...panel.options, axes, unit },
      passes: buildPasses(panel, background),
      hasDepth,
      orbit: orbits[i],
    };
  });
  const { legend = placed.some(({ keys }) => keys.colorTitle !== undefined) || undefined } = options;
  const names = [...new Set(layers.map((layer) => layer.name))];
  return {
    name: names.length > 2 ? `${name} and ${names.length - 1} more` : names.join(' and '),
    ...timing,
    panels,
    options: { ...options, frames, legend },
    background,
    doubts: doubtsAbout(layers),
  };
}

/** A scene of one layer, whose keys are all the scene's. */
export function composeOne(
  layer: Layer,
  scene: SceneOptions = {},
  panel: PanelOptions = {},
  keys = {},
  tracks: Tracks = {},
): Scene {
  return compose(scene, [{ options: panel, tracks: {}, layers: [{ layer, keys, tracks }] }]);
}
