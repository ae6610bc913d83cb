/** What the page is told about a finished picture: its command, its scene file, and what was guessed. */
import type { Keys } from '../options/option.js';
import type { Renderer } from '../render/renderer.js';
import { warningsOf } from '../resolve/choices.js';
import { LAYER_KEYS, SCENE_VERSION } from '../resolve/keys.js';
import { without } from '../resolve/plan.js';
import { isFor } from '../resolve/resolve.js';
import { layerViews, settledDescription } from '../resolve/settled.js';
import type { Layout } from '../scene/layout.js';
import { valuesAt } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import { commandOfFile, commandOfFlags } from './command.js';
import { compacted, spellValue, withEachKey } from './description.js';
import type { Details, EditedScene, LayerFacts } from './protocol.js';
import type { Made } from './scenes.js';

/** A picture that has been laid out. */
export interface Shot {
  readonly edited: EditedScene;
  readonly made: Made;
  readonly seen: Scene;
  readonly layout: Layout;
  readonly frame: number;
  readonly frames: number;
}

function briefly(value: unknown): string {
  const brief = (part: unknown) => (typeof part === 'number' ? Number(part.toPrecision(4)) : part);
  const text = spellValue(Array.isArray(value) ? value.map(brief) : brief(value));
  return text.replace(/^\d*\.\d+(?=px$)/, (pixels) => String(brief(Number(pixels))));
}

function factsOf({ edited, made: { origins }, seen, layout, frame }: Shot): (LayerFacts | null)[][] {
  const views = layerViews(seen, layout);
  const moment = { frame, last: seen.lastFrame };
  const all = seen.panels.flatMap((panel, i) =>
    panel.layers.map(({ layer, tracks }, j) => ({
      ...origins[i][j],
      made: layer,
      view: views[i][j],
      pinned: layout.pinned[i],
      moved: valuesAt({ ...panel.tracks, ...tracks }, moment),
    })),
  );
  return edited.panels.map(({ layers }, panel) =>
    layers.map((_, layer) => {
      const facets = all.filter((origin) => origin.panel === panel && origin.layer === layer);
      if (facets.length === 0) return null;
      const [{ made, view, pinned, moved }] = facets;
      const guesses: Keys = { ...pinned, ...made.settled(view), ...moved, size: layout.size };
      const known = Object.entries(guesses).filter(([, value]) => value !== undefined);
      return {
        style: (guesses.style as string | undefined) ?? '',
        keys: Object.keys(LAYER_KEYS).filter((key) => facets.some(({ style }) => isFor(style, key))),
        guesses: Object.fromEntries(known.map(([key, value]) => [key, briefly(value)])),
        columns: made.columns ?? [],
        ranges: made.ranges?.() ?? {},
        parameters: made.parameters ?? {},
      };
    }),
  );
}

/**
 * Drops the keys that a layer's style does not take. The page keeps them after a change of style, and a command would
 * refuse them.
 */
function withoutUnused(scene: EditedScene, facts: Details['layers']): EditedScene {
  const panels = scene.panels.map((panel, i) => ({
    ...panel,
    layers: panel.layers.map((layer, j) =>
      withEachKey(layer, (keys) => without(keys, (key) => facts[i][j]?.keys.includes(key) === false)),
    ),
  }));
  return { ...scene, panels };
}

/** Whether the frame is one of those that the scene draws by itself. */
function isInRun({ seen: { options, frameCount }, frame, frames: all }: Shot): boolean {
  const { start = 0, stride = 1, frames = frameCount === undefined ? 1 : Infinity } = options;
  const steps = (frame - (start < 0 ? all + start : start)) / stride;
  return Number.isInteger(steps) && steps >= 0 && steps < frames;
}

export function detailsOf(shot: Shot, renderer: Renderer): Details {
  const { seen, layout, frame, frames } = shot;
  const layers = factsOf(shot);
  const whole = compacted({ ...withoutUnused(shot.edited, layers), size: spellValue(layout.size) });
  const range = { start: frames > 1 ? frame : undefined, stride: undefined, frames: frames > 1 ? 1 : undefined };
  const isOnHardware = renderer.kind === 'gpu' && !renderer.adapter.software;
  const rest = [...(isOnHardware ? [] : ['--renderer', renderer.kind]), '--out', 'picture.png'];
  // One frame of a run would be coloured and moved by itself, so what depends on the whole run is written in.
  const dependsOnRun =
    frames > 1 && (layout.scales !== undefined || layout.isMoving || seen.panels.some(({ orbit }) => orbit));
  const settled = () => ({ ...settledDescription(seen, layout), ...range });
  const canBeFlags = frames === 1 || layout.scales === undefined;
  const command =
    (canBeFlags ? commandOfFlags({ ...whole, ...range, orbit: seen.panels[0].orbit }, rest) : undefined) ??
    commandOfFile(settled(), rest);
  let saved = whole;
  if (!isInRun(shot)) saved = dependsOnRun ? settled() : { ...whole, ...range };
  return { command, layers, saved: { version: SCENE_VERSION, ...saved }, warnings: warningsOf(seen, layout) };
}
