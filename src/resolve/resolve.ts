/** Turns a description into a scene. This, with the styles that it calls, is the only place that guesses. */
import { inputError } from '../core/errors.js';
import { inOrder } from '../core/parallel.js';
import { didYouMean } from '../core/suggest.js';
import { quoted } from '../core/words.js';
import { pickOptions, type Keys } from '../options/option.js';
import { LAYER_OPTIONS, SCENE_OPTIONS, withPrintSize, type SceneOptions } from '../options/scene.js';
import { parseBackground } from '../scene/background.js';
import type { Scene } from '../scene/scene.js';
import type { Sources } from '../scene/sources.js';
import { STYLES } from '../styles/list.js';
import type { Draft, Style } from '../styles/style.js';
import type { Part } from './check.js';
import { compose } from './compose.js';
import { LAYER_KEYS } from './keys.js';
import { planPanels, without, type LayerPlan, type PanelPlan } from './plan.js';

export interface StyledPlan extends LayerPlan {
  readonly style: Style;
}

export const isFor = ({ options }: Style, key: string) =>
  key in options || key in LAYER_OPTIONS || !(key in LAYER_KEYS);

async function withStyle(plan: LayerPlan, sources: Sources): Promise<StyledPlan[]> {
  const { input, scene, style: name } = plan.keys;
  if ((input ?? scene) === undefined)
    throw inputError('say what to draw, such as --scene snowflakes or --input points.csv');
  const names = STYLES.flatMap((style) => style.names);
  if (typeof name === 'string' && !names.includes(name))
    throw inputError(`there is no style ${quoted(name)}.${didYouMean(name, names)} They are: ${names.join(', ')}`);
  for (const style of STYLES) {
    const claimed = style.claim ? await style.claim(plan.keys, sources) : style.names.includes(name as string) && [{}];
    if (!claimed) continue;
    if (scene !== undefined && !style.takesBuiltIn) throw inputError(`the style ${name as string} is for --input`);
    const isOthers = (key: string) => !isFor(style, key) || key === 'title';
    const layers = claimed.map(async (added: Keys) => {
      const keys = { ...plan.keys, ...added };
      const isHandedOn = typeof added.style === 'string' && !style.names.includes(added.style);
      if (isHandedOn) return withStyle({ ...plan, keys: without(keys, (key) => keys[key] === undefined) }, sources);
      return { ...plan, style, keys: without(keys, isOthers), tracks: without(plan.tracks, isOthers) };
    });
    return (await Promise.all(layers)).flat();
  }
  throw new Error('no style took a layer');
}

/** Throws if a key applies to none of the layers under it. */
function requireUse(panels: readonly (readonly StyledPlan[])[]): void {
  const layers = panels.flat();
  for (const part of new Set(layers.flatMap(({ parts }) => parts))) {
    const styles = new Set(layers.filter(({ parts }) => parts.includes(part)).map(({ style }) => style));
    const unused = Object.keys({ ...part.keys, ...part.tracks }).find(
      (key) => ![...styles].some((style) => isFor(style, key)),
    );
    if (unused === undefined) continue;
    const headings = (some: readonly Style[]) =>
      new Intl.ListFormat('en-GB').format(some.map(({ heading }) => heading[0].toLowerCase() + heading.slice(1)));
    const takers = STYLES.filter((style) => isFor(style, unused));
    throw inputError(
      `${part.nameOf(unused)} applies to no layer here: it is for ${headings(takers)}, and not for ${headings([...styles])}`,
    );
  }
}

const keysOf = (panels: readonly PanelPlan[]) => panels.flatMap(({ layers }) => layers.map(({ keys }) => keys));

async function planned(description: Part, given: SceneOptions, sources: Sources) {
  let plan = { options: given, panels: planPanels({ ...description, keys: { ...description.keys, ...given } }) };
  sources.layers = keysOf(plan.panels);
  sources.hasFacets = sources.layers.some(({ facet, facetColor }) => (facet ?? facetColor) !== undefined);
  if (sources.hasFacets) plan = await (await import('./facets.js')).withFacets(plan, sources);
  sources.layers = keysOf(plan.panels);
  return plan;
}

/** `review` sees each panel's layers once they have their styles. A viewer passes over the keys that they do not use. */
export async function resolveScene(given: Part, sources: Sources, review = requireUse): Promise<Scene> {
  const asked = withPrintSize(pickOptions(SCENE_OPTIONS, given.keys));
  parseBackground(asked.background);
  const { options, panels } = await planned(given, asked, sources);
  const claimed = await inOrder(
    panels.map(async ({ layers }) => (await inOrder(layers.map((layer) => withStyle(layer, sources)))).flat()),
  );
  const inputs = new Set(claimed.flat().map(({ keys: { input } }) => sources.keyOf({ input })));
  const styled = inputs.size > 1 ? await (await import('./shared-axes.js')).withSharedAxes(claimed, sources) : claimed;
  review(styled);
  const plans = styled.flat();
  // A style may have put several layers in the place of one, and layers may have agreed on their axes.
  if (plans.length > sources.layers.length || inputs.size > 1) sources.layers = plans.map(({ keys }) => keys);

  const open = ({ style, keys, tracks }: StyledPlan) =>
    sources.once(['draft', keys, tracks, sources.timelineOf(keys)?.number], async () =>
      (await style.load()).open(keys, sources, tracks),
    );
  const drafts: Draft[][] = await inOrder(styled.map((layers) => inOrder(layers.map(open))));
  const inScene = drafts.flat();
  const places = new Map(inScene.map((draft, i) => [draft, plans[i].place]));
  const parts = panels.map(async (panel, i) => {
    const layers = await inOrder(drafts[i].map((draft) => draft.finish({ inPanel: drafts[i], inScene, places })));
    return {
      ...panel,
      layers: layers.map((layer, place) => ({ layer, keys: styled[i][place].keys, tracks: styled[i][place].tracks })),
    };
  });
  const scene = compose(options, await inOrder(parts));
  return { ...scene, fingerprint: async () => (await import('./fingerprint.js')).fingerprintOf(scene, sources) };
}
