/** What was guessed, and what is doubtful, in words. */
import { counted, shortNumber } from '../core/words.js';
import { axisScalesOf, inDataUnits } from '../scene/axis-scales.js';
import { describeCamera } from '../scene/camera.js';
import type { Layer } from '../scene/layer.js';
import type { Layout } from '../scene/layout.js';
import type { Panel, Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import { layerViews } from './settled.js';

const MOST_LISTED = 3;

function describeAspect(aspect: number | undefined): string {
  if (aspect === undefined) return 'stretched';
  return aspect === 1 ? 'to one scale' : `with a unit of y ${shortNumber(aspect)} times as long as one of x`;
}

function describeView(
  { options, orbit, tracks, layers }: Panel,
  { window: scaled, camera, aspect }: View,
): Record<string, string> {
  if (layers.some(({ layer }) => layer.isFramed)) return {};
  const window = inDataUnits(scaled, axisScalesOf(options));
  const edges = window.map((edge, i) => shortNumber(edge, window[2 + (i % 2)] - window[i % 2])).join();
  const shape = describeAspect(aspect);
  const moving = [tracks, ...layers.map((layer) => layer.tracks)].flatMap((byKey) => Object.keys(byKey));
  return {
    view: `${edges}, ${shape}`,
    ...(camera && { camera: describeCamera(camera) + (orbit ? `, turning once in ${orbit} frames` : '') }),
    ...(moving.length > 0 && { keyframes: `move ${[...new Set(moving)].join(', ')}` }),
  };
}

/** Returns a phrase for each choice. Where panels differ in one, it lists their first few. */
export function choicesOf(scene: Scene, layout: Layout): Record<string, string> {
  const views = layerViews(scene, layout);
  const found = new Map<string, Set<string>>();
  const add = (prefix: string, choices: Record<string, string> = {}) => {
    for (const [name, text] of Object.entries(choices))
      found.set(prefix + name, (found.get(prefix + name) ?? new Set<string>()).add(text));
  };
  const { length } = scene.panels;
  if (length > 1) add('', { panels: `${length}, in ${counted(layout.columns, 'column')}` });
  scene.panels.forEach((panel, i) => {
    panel.layers.forEach(({ layer }, place) =>
      add(panel.layers.length > 1 ? `layer ${place + 1} ` : '', layer.choices?.(views[i][place])),
    );
    add('', describeView(panel, layout.views[i]));
  });
  const listed = (texts: Set<string>) =>
    [...[...texts].slice(0, MOST_LISTED), ...(texts.size > MOST_LISTED ? ['…'] : [])].join(' | ');
  return Object.fromEntries([...found].map(([name, texts]) => [name, listed(texts)]));
}

/** Returns the scene's warnings. One that only some layers give names those layers. */
export function warningsOf(scene: Scene, layout: Layout): string[] {
  const views = layerViews(scene, layout);
  const isEverywhere = (layer: Layer) =>
    scene.panels.every(({ layers }) => layers.some((placed) => placed.layer === layer));
  const all = scene.panels.flatMap(({ layers, options }, i) =>
    layers.map(({ layer }, place) => ({
      name: [
        isEverywhere(layer) ? [] : `panel ${options.title ?? i + 1}`,
        layers.length > 1 ? `layer ${place + 1}` : [],
      ]
        .flat()
        .join(', '),
      warnings: layer.warnings?.(views[i][place], scene.background) ?? [],
    })),
  );
  const texts = [...new Set(all.flatMap(({ warnings }) => warnings))].map((text) => {
    const givers = all.filter(({ warnings }) => warnings.includes(text));
    const names = [...new Set(givers.map(({ name }) => name))];
    const listed =
      names.length > MOST_LISTED ? [...names.slice(0, MOST_LISTED), `${names.length - MOST_LISTED} more`] : names;
    return givers.length === all.length ? text : `in ${listed.join(' and in ')}, ${text}`;
  });
  return [...texts, ...scene.doubts, ...(layout.margins?.warnings ?? [])];
}
