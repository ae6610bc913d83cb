/** Gathers what a scene's keys and layers ask to have written around its panels. */
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { quoted } from '../../core/words.js';
import { AXIS_SCALES } from '../axis-scales.js';
import type { Survey } from '../layer.js';
import { moves } from '../motion.js';
import { layersOf, type Panel, type Scene } from '../scene.js';
import { prepareLabel } from './label.js';
import { distinctLegends, rulersOf } from './layer-names.js';
import { isPlain, mergeLegends, type Legend } from './legend.js';
import { Arrangement, type FitPanel, type Overlay, type PanelOverlay } from './margins.js';
import type { Ruler } from './ticks.js';
import { firstUnprintable } from './typeface.js';

const PLAIN_RULERS = ['x', 'y', 'z'].map((title): Ruler => ({ title, scale: 'linear' }));

function panelOverlay(
  { options, layers, tracks, hasDepth }: Panel,
  surveys: readonly Survey[],
): Omit<PanelOverlay, 'legends'> {
  const { title, axes, xTitle, yTitle, tripod, scaleBar, unit, xScale = 'linear', yScale = 'linear' } = options;
  const rulers = rulersOf(layers) ?? PLAIN_RULERS;
  const dataUnit = layers.map(({ layer }) => layer.usual?.unit).find(Boolean);
  if (tripod && !hasDepth) throw inputError('a tripod needs 3-D data');
  if (scaleBar && (xScale !== 'linear' || rulers[0].scale === 'date' || rulers[0].categories))
    throw inputError('a scale bar needs lengths on a linear scale along x');
  return {
    title,
    rulers: axes ? rulers.map((ruler, i) => ({ ...ruler, title: [xTitle, yTitle].at(i) ?? ruler.title })) : undefined,
    hasTripod: tripod,
    scaleBar: scaleBar ? { dataUnit, unit, latitudeOf: AXIS_SCALES[yScale].back } : undefined,
    names: surveys.flatMap(({ names = [] }) => names),
    isMoving: moves(tracks),
  };
}

/** Returns each panel's legends. A panel's only layer gets none if it has one colour. */
function legendsOf(scene: Scene, surveys: readonly (readonly Survey[])[]): Legend[][] {
  if (!scene.options.legend) return surveys.map(() => []);
  const found = distinctLegends(scene, surveys).map((byLayer) =>
    mergeLegends(byLayer.flat().filter((legend) => byLayer.length > 1 || !isPlain(legend))),
  );
  if (found.flat().length === 0 && layersOf(scene).some(({ whyEmpty }) => !whyEmpty))
    throw inputError('a legend needs a column to colour by, several levels or labels, or several layers');
  return found;
}

function fontWarnings({ panels, legends }: Omit<Overlay, 'warnings'>, label: string): string[] {
  const text = firstUnprintable([
    ...panels.flatMap(({ title = '', rulers = [], names }) => [
      title,
      ...rulers.flatMap((ruler) => [ruler.title, ...(ruler.categories ?? [])]),
      ...names.map((name) => name.text),
    ]),
    ...[...legends, ...panels.flatMap((panel) => panel.legends)].flatMap((legend) => [
      legend.title,
      ...('swatches' in legend ? legend.swatches.map(([name]) => name) : []),
    ]),
    label,
  ]);
  return text === undefined ? [] : [`the bundled font lacks some letters of ${quoted(text)}, which are drawn as boxes`];
}

/** Gathers a scene's overlay, and returns a function that places the panels in a picture of any size. */
export async function prepareOverlay(scene: Scene, surveys: readonly (readonly Survey[])[], isViewShared: boolean) {
  const { label, fontSize } = scene.options;
  const byPanel = legendsOf(scene, surveys);
  // A legend that only one of several panels has stands beside that panel.
  const isOfOnePanel = (legend: Legend) =>
    byPanel.length > 1 &&
    !isPlain(legend) &&
    byPanel.filter((legends) => legends.some(({ key }) => key === legend.key)).length === 1;
  const labelling = label ? await prepareLabel(label, scene) : undefined;
  const overlay = {
    panels: scene.panels.map((panel, i) => ({
      ...panelOverlay(panel, surveys[i]),
      legends: byPanel[i].filter(isOfOnePanel),
    })),
    legends: mergeLegends(byPanel.flat().filter((legend) => !isOfOnePanel(legend))),
    labelAt: labelling?.textAt,
    fontSize,
    isViewShared,
  };
  const warnings = [...(labelling?.warnings ?? []), ...fontWarnings(overlay, String(label))];
  return (size: Size, columns: number, fit: FitPanel) => {
    const margins = new Arrangement({ ...overlay, warnings }, size, columns, fit);
    return { views: margins.views, margins };
  };
}
