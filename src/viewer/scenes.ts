/** Makes the scenes that pages describe. A change of view makes no layer again, and a change of one layer no other. */
import type { Keys } from '../options/option.js';
import { checkDescription, type Part } from '../resolve/check.js';
import { without } from '../resolve/plan.js';
import { resolveScene, type StyledPlan } from '../resolve/resolve.js';
import type { Tracks } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import type { Style } from '../styles/style.js';
import { VIEW_KEYS, type EditedScene, type LayerPlace } from './protocol.js';
import type { Subject } from './subject.js';

const SCENES_KEPT = 3;
/** The layers' drafts that are kept, besides those of the scene that was made last. */
const DRAFTS_KEPT = 8;

/** Where a layer came from. The mesh of a `with` has the layer −1. */
export interface Origin extends LayerPlace {
  readonly style: Style;
}

/** A scene whose layers were made for some view, which may not be the one that is wanted now. */
export interface Made {
  readonly scene: Scene;
  /** Each layer's origin, by the scene's own panels and layers. */
  readonly origins: readonly (readonly Origin[])[];
  /** The view keys that each edited panel's layers were made for. */
  readonly views: readonly Keys[];
}

const isView = (key: string) => VIEW_KEYS.includes(key);
const viewKeysIn = <T>(values: Readonly<Record<string, T>>) => without(values, (key) => !isView(key));
const panelsOf = (description: Part) => description.panels ?? [];

function firstView({ keys, tracks }: Part): Keys {
  const firsts = Object.entries(tracks).map(([key, [{ value }]]) => [key, value] as const);
  return viewKeysIn({ ...keys, ...Object.fromEntries(firsts) });
}

/**
 * Whether a panel's layers also serve for another view. A camera can make flat data solid, and a window with no focus
 * can spare a layer from reading all its frames.
 */
function canStandIn({ scene, origins, views }: Made, panel: number, wanted: Keys, isDraft: boolean): boolean {
  const facets = scene.panels.filter((_, i) => origins[i][0].panel === panel);
  const seen = views.at(panel);
  if (!seen) return false;
  if (!isDraft && facets.some(({ layers }) => layers.some(({ layer }) => layer.followsCamera)))
    return JSON.stringify([seen.camera, seen.up]) === JSON.stringify([wanted.camera, wanted.up]);
  const hasSameDepth = seen.camera
    ? Boolean(wanted.camera)
    : !wanted.camera || facets.every(({ hasDepth }) => hasDepth);
  const hasAllFrames = !seen.view || Boolean(seen.focus) || (Boolean(wanted.view) && !wanted.focus);
  return hasSameDepth && hasAllFrames;
}

/** Gives a panel a still view. A track of zooms of 1 keeps the timing of the view's keyframes. */
function withView(panel: Part, view: Keys): Part {
  const frames = new Set(Object.values(viewKeysIn(panel.tracks)).flatMap((track) => track.map(({ frame }) => frame)));
  const timing: Tracks = frames.size > 0 ? { zoom: [...frames].map((frame) => ({ frame, value: 1 })) } : {};
  return {
    ...panel,
    keys: { ...without(panel.keys, isView), ...view },
    tracks: { ...without(panel.tracks, isView), ...timing },
  };
}

function originsOf(panels: readonly Part[], styled: readonly (readonly StyledPlan[])[]): Origin[][] {
  return styled.map((layers) => {
    const panel = panels.indexOf(layers[0].parts[1]);
    return layers.map(({ style, parts }) => ({ style, panel, layer: panels[panel].layers?.indexOf(parts[2]) ?? -1 }));
  });
}

function seenAsDescribed({ scene, origins }: Made, description: Part): Scene {
  const panels = scene.panels.map((panel, i) => {
    const { keys, tracks } = panelsOf(description)[origins[i][0].panel];
    return {
      ...panel,
      options: { ...without(panel.options as Keys, isView), ...viewKeysIn(keys) },
      tracks: { ...without(panel.tracks, isView), ...viewKeysIn(tracks) },
    };
  });
  return { ...scene, panels };
}

export class Scenes {
  private readonly kept = new Map<string, Made>();
  private last: Made | undefined;

  constructor(private readonly subject: Subject) {}

  /**
   * Returns the scene that was `made`, and `seen`, which has its layers and passes with the views that `edited` asks
   * for.
   */
  async open(edited: EditedScene, isDraft = false): Promise<{ made: Made; seen: Scene }> {
    const { kept, last } = this;
    const { sources, revision } = this.subject;
    const description = checkDescription(edited, (_, key) => `"${key}"`);
    const views = panelsOf(description).map((panel, i) =>
      last && canStandIn(last, i, firstView(panel), isDraft) ? last.views[i] : firstView(panel),
    );
    const standIn = { ...description, panels: panelsOf(description).map((panel, i) => withView(panel, views[i])) };
    const key = JSON.stringify([revision, standIn]);
    let made = kept.get(key);
    if (!made) {
      let origins: Origin[][] = [];
      sources.forget('draft', DRAFTS_KEPT + (last?.origins.flat().length ?? sources.layers.length));
      const scene = await resolveScene(standIn, sources, (styled) => (origins = originsOf(standIn.panels, styled)));
      made = { scene, origins, views };
    }
    kept.delete(key);
    kept.set(key, made);
    for (const old of [...kept.keys()].slice(0, -SCENES_KEPT)) kept.delete(old);
    this.last = made;
    return { made, seen: seenAsDescribed(made, description) };
  }
}
