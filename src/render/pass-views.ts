/** The view that each pass of a scene gets. */
import { plainBackground } from '../scene/background.js';
import { scaledBy, type ColorScale } from '../scene/color-scale.js';
import type { Layer } from '../scene/layer.js';
import type { Layout } from '../scene/layout.js';
import type { Pass } from '../scene/pass.js';
import { isStacked, type Scene } from '../scene/scene.js';
import { pixelArea, type View } from '../scene/view.js';

export interface PlacedPass {
  readonly pass: Pass;
  readonly layers: readonly Layer[];
  readonly panel: number;
  /** The pass's place in its panel, from the lowest. */
  readonly place: number;
  /** A view that has not changed is the same object, so that a pass can keep its work. */
  viewAt(layout: Layout, frame: number): View;
  /** The view before any keyframes move it. */
  fittedView(layout: Layout): View;
}

export const CLEAR = plainBackground([0, 0, 0, 0]);

/** What lies behind each pass, and whether it is stacked. */
export function groundOf(scene: Scene) {
  return { isStacked: isStacked(scene), background: isStacked(scene) ? CLEAR : scene.background };
}

/** Crops a view to its panel's plot, which is all that a stacked pass draws. */
function cropped(view: View): View {
  const { width, height } = view.area;
  const area = { x: 0, y: 0, width, height };
  return { ...view, size: { width, height }, area, needed: area, fitted: view.fitted && cropped(view.fitted) };
}

export function listPasses(scene: Scene): PlacedPass[] {
  return scene.panels.flatMap(({ passes }, panel) =>
    passes.map(({ pass, layers }, place) => {
      let last: { given: View; scales: Layout['scales']; view: View } | undefined;
      const passView = (given: View, { scales }: Layout): View => {
        const fitted = pass.values && scales?.get(pass.values.group);
        const inPixels = (scale: ColorScale) => (pass.values?.isDensity ? scaledBy(scale, pixelArea(given)) : scale);
        return {
          ...(isStacked(scene) ? cropped(given) : given),
          // A flat layer among 3-D ones has no camera: all of them are then seen from above.
          ...(!layers[0].hasDepth && { camera: undefined }),
          ...(fitted && {
            shownScale: fitted.scale,
            colorScale: inPixels(fitted.scale),
            refitScale: () => fitted.refit().then(inPixels),
          }),
        };
      };
      const viewAt = (layout: Layout, frame: number) => {
        const given = layout.viewAt(panel, frame);
        if (last?.given !== given || last.scales !== layout.scales)
          last = { given, scales: layout.scales, view: passView(given, layout) };
        return last.view;
      };
      return {
        pass,
        layers,
        panel,
        place,
        viewAt,
        fittedView: (layout: Layout) => passView(layout.views[panel], layout),
      };
    }),
  );
}

export function addTimes(
  total: Record<string, number>,
  more: Readonly<Record<string, number>>,
): Record<string, number> {
  for (const [stage, ms] of Object.entries(more)) total[stage] = (total[stage] ?? 0) + ms;
  return total;
}
