/** Tells the page how each panel is seen, so that it can turn a drag into keys by itself. */
import { axisScalesOf, inDataUnits } from '../scene/axis-scales.js';
import type { Layout } from '../scene/layout.js';
import { valuesAt } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import { aspectKey, centreAt, windowAround } from '../scene/view.js';
import type { PinnedView, Viewport } from './protocol.js';
import type { Made } from './scenes.js';

export function viewportsOf(scene: Scene, { origins }: Made, layout: Layout, frame: number): Viewport[] {
  return scene.panels.map(({ options, tracks, orbit, layers }, i) => {
    const view = layout.viewAt(i, frame);
    const { window, camera, aspect, area } = view;
    const { zoom = 1 } = { ...options, ...valuesAt(tracks, { frame, last: scene.lastFrame }) };
    const scales = axisScalesOf(options);
    const centre = centreAt(view, frame);
    const halves = [0, 1].map((axis) => zoom * (window[axis + 2] / 2 - window[axis] / 2));
    const keys: PinnedView = camera
      ? {
          view: windowAround([0, 0], halves),
          focus: centre,
          camera: [camera.azimuth, camera.elevation],
          up: 'xyz'[camera.upAxis],
        }
      : {
          view: inDataUnits(windowAround(centre, halves), scales),
          aspect: aspectKey(aspect),
        };
    const canTurn = camera !== undefined && !options.axes;
    const group = JSON.stringify([keys, zoom, scales, layers[0].layer.rulers?.map(({ title }) => title)]);
    return { panel: origins[i][0].panel, area, keys, zoom, group, scales, canTurn, turns: orbit ? frame / orbit : 0 };
  });
}
