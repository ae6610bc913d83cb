/** Places the panels in a grid, with room around them for an overlay, and lays that out. Lengths here are in ems. */
import type { Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { formatSize, type Area, type Size } from '../../core/image.js';
import { ceilDiv } from '../../core/math.js';
import type { Survey } from '../layer.js';
import { axesAt, type View } from '../view.js';
import { Axes, drawFrame } from './axes.js';
import { drawScaleBar, drawTripod, placeNames, SCALE_BAR_HEIGHT, TRIPOD, type ScaleBar } from './guides.js';
import type { Legend } from './legend.js';
import { legendColumn, type LegendPart } from './legend-column.js';
import { MarkList, type Margins, type Type } from './marks.js';
import type { Ruler } from './ticks.js';
import { fitText } from './typeface.js';

const FAINT_FRAME: Color = [0.72, 0.72, 0.72, 1];

export interface PanelOverlay {
  readonly title?: string;
  /** What is measured along x, y and z, where the panel has axes. */
  readonly rulers?: readonly Ruler[];
  readonly hasTripod?: boolean;
  readonly scaleBar?: ScaleBar;
  /** The names are the only marks that stand on the plot itself. */
  readonly names: NonNullable<Survey['names']>;
  /** The legends that no other panel has. */
  readonly legends: readonly Legend[];
  readonly isMoving: boolean;
}

/** The axes, legends, titles and label of a picture. They stand around the plots, so they never hide a particle. */
export interface Overlay {
  readonly panels: readonly PanelOverlay[];
  readonly legends: readonly Legend[];
  readonly labelAt?: (frame: number) => Promise<string>;
  readonly fontSize?: number;
  /** Panels that share their view have numbers only along the grid's edges, and one scale bar. */
  readonly isViewShared: boolean;
  readonly warnings: readonly string[];
}

/** Places a panel's data in an area. */
export type FitPanel = (panel: number, area: Area) => View;

/** Returns the room above each panel, in ems. */
function roomAbove({ panels, labelAt }: Overlay, hasAxes: boolean): number {
  if (panels.some(({ title }) => title)) return 2;
  if (hasAxes && !labelAt) return 1.2;
  return panels.length > 1 ? 0.6 : 0;
}

export class Arrangement implements Margins {
  readonly views: readonly View[];
  readonly warnings: readonly string[];
  readonly changingMarks?: Margins['changingMarks'];
  private readonly type: Type;
  private readonly cell: Size;
  private readonly axes: readonly (Axes | undefined)[];
  private readonly legend: LegendPart;
  private readonly panelLegends: readonly LegendPart[];
  /** The room above each panel, in pixels. */
  private readonly titleRoom: number;

  constructor(
    private readonly overlay: Overlay,
    private readonly size: Size,
    private readonly columns: number,
    fit: FitPanel,
  ) {
    const { panels, legends, labelAt, fontSize, isViewShared } = overlay;
    const rows = ceilDiv(panels.length, columns);
    const cell = { width: size.width / columns, height: size.height / rows };
    const em = fontSize ?? Math.max(9, Math.min(size.width, size.height) / 46 / Math.max(1, panels.length / 4) ** 0.2);
    const type = { em, line: Math.max(1, Math.round(em / 16)) };
    const axes = panels.map(({ rulers }) => rulers && new Axes(rulers, type, cell, legends.length > 0));
    this.cell = cell;
    this.type = type;
    this.axes = axes;
    const hasAxes = axes.some(Boolean);
    const most = (roomOf: (panel: number) => number | undefined) => Math.max(...panels.map((_, i) => roomOf(i) ?? 0));

    const top = Math.round(labelAt ? 2.6 * em : 0);
    this.titleRoom = Math.round(em * roomAbove(overlay, hasAxes));
    const barRoom = panels.some(({ scaleBar }) => scaleBar) ? SCALE_BAR_HEIGHT * em : 0;
    const edge = panels.length > 1 ? 0.6 * em : 0;
    const below = Math.round(
      Math.max(edge, barRoom + most((i) => axes[i]?.roomBelow(fit(i, { x: 0, y: 0, ...size })))),
    );
    const betweenRows = this.titleRoom + (isViewShared ? Math.round(0.4 * em) : below);
    const gridHeight = size.height - top - this.titleRoom - below;
    const height = Math.floor((gridHeight - (rows - 1) * betweenRows) / rows);

    this.legend = legendColumn(legends, type, size, cell, gridHeight);
    this.panelLegends = panels.map((panel) => legendColumn(panel.legends, type, cell, cell, height));
    const panelLegendWidth = Math.round(most((i) => this.panelLegends[i].width));
    const bareRight = hasAxes ? 1.8 * em : edge;
    const right = panelLegendWidth + Math.round(this.legend.width || (panelLegendWidth > 0 ? 0 : bareRight));
    const tripodRoom = panels.some(({ hasTripod }) => hasTripod) ? 2 * TRIPOD * em : 0;

    const viewsWith = (beside: number, needed?: Size) => {
      const left = Math.round(Math.max(edge, beside + tripodRoom));
      const betweenColumns = panelLegendWidth + Math.round(isViewShared ? em : Math.max(em, beside));
      const width = Math.floor((size.width - left - right - (columns - 1) * betweenColumns) / columns);
      if (Math.min(width, height) < 2 * em)
        throw inputError(`${formatSize(size)} pixels leave no room for the picture beside its axes, legend and label`);
      const plot = needed ?? { width, height };
      const x = left + ((columns * (width - plot.width)) >> 1);
      const y = top + this.titleRoom + ((rows * (height - plot.height)) >> 1);
      return panels.map((_, i) =>
        fit(i, {
          x: x + (i % columns) * (plot.width + betweenColumns),
          y: y + Math.floor(i / columns) * (plot.height + betweenRows),
          ...plot,
        }),
      );
    };
    // The room for the y axis depends on its numbers, which depend a little on that room.
    const rough = hasAxes ? viewsWith(4 * em) : [];
    const beside = most((i) => axes[i]?.roomBeside(rough[i]));
    const whole = viewsWith(beside);
    const needed = { width: most((i) => whole[i].needed.width), height: most((i) => whole[i].needed.height) };
    this.views = hasAxes || panels.length > 1 ? viewsWith(beside, needed) : whole;
    this.warnings = overlay.warnings;
    const changes =
      labelAt ?? panels.some((panel) => [panel.hasTripod, panel.isMoving, panel.names.length].some(Boolean));
    if (changes) this.changingMarks = (frame, views) => this.marksAt(frame, views);
  }

  steadyMarks(scaleOf: Parameters<Margins['steadyMarks']>[0]): MarkList['marks'] {
    const { em, line } = this.type;
    const { panels } = this.overlay;
    const list = new MarkList();
    panels.forEach(({ title, isMoving }, i) => {
      const { area, camera } = this.views[i];
      if (title)
        list.text(fitText(title, em, area.width), em, { x: area.x + area.width / 2, y: area.y - 0.9 * em, align: 0.5 });
      if (this.axes[i]) drawFrame(list, area, line);
      else if (panels.length > 1 && !camera) drawFrame(list, area, line, FAINT_FRAME);
      if (!isMoving) this.drawScales(list, i, this.views[i]);
      this.panelLegends[i].draw(list, Math.round(area.x + area.width + 0.6 * em), area.y + area.height / 2, scaleOf);
    });
    const grid = this.gridArea();
    const panelLegendWidth = Math.max(...this.panelLegends.map(({ width }) => width));
    this.legend.draw(list, Math.round(grid.x + grid.width + panelLegendWidth + em), grid.y + grid.height / 2, scaleOf);
    return list.marks;
  }

  private gridArea(): Area {
    const [{ area: first }] = this.views;
    const right = this.views[this.columns - 1].area;
    const last = this.views[this.views.length - 1].area;
    return { ...first, width: right.x + right.width - first.x, height: last.y + last.height - first.y };
  }

  /** Draws the ticks and the scale bar, which follow the view. */
  private drawScales(list: MarkList, i: number, view: View): void {
    const { panels, isViewShared } = this.overlay;
    const { columns, size, type } = this;
    const { area } = view;
    const axes = this.axes[i];
    const isLeading = !isViewShared || i === columns * (ceilDiv(panels.length, columns) - 1);
    const limits =
      panels.length > 1 ? [area.x - 0.3 * type.em, area.x + area.width + 0.3 * type.em] : [0, size.width - type.line];
    axes?.drawX(list, view, !isViewShared || i + columns >= panels.length, limits);
    axes?.drawY(list, view, !isViewShared || i % columns === 0);
    if (!isLeading) return;
    axes?.drawTitles(list, view, isViewShared ? this.gridArea() : area, isViewShared ? size : this.cell);
    const { scaleBar } = panels[i];
    const y = area.y + area.height + (axes?.roomBelow(view) ?? 0) + (SCALE_BAR_HEIGHT / 2) * type.em;
    if (scaleBar) drawScaleBar(list, view, scaleBar, y, type);
  }

  private async marksAt(frame: number, views: readonly View[]): ReturnType<NonNullable<Margins['changingMarks']>> {
    const { panels, labelAt } = this.overlay;
    const { em } = this.type;
    const list = new MarkList();
    if (labelAt) {
      const { x: left, y: top } = views[0].area;
      // The label is aligned left, so that a changing number does not shake the words before it.
      const x = Math.max(left, em);
      list.text(fitText(await labelAt(frame), 1.2 * em, this.size.width - x), 1.2 * em, {
        x,
        y: top - this.titleRoom - 1.3 * em,
      });
    }
    const withTripod = panels.findIndex(({ hasTripod }) => hasTripod);
    if (withTripod >= 0) drawTripod(list, axesAt(views[withTripod], frame), em, this.size.height);
    panels.forEach(({ isMoving }, i) => {
      if (isMoving) this.drawScales(list, i, views[i]);
    });
    return { marks: list.marks, names: panels.flatMap(({ names }, i) => placeNames(names, views[i], frame, em)) };
  }
}
