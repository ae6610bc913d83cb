/** Shows the row under the pointer, and keeps those of a click for as long as their picture is shown. */
import type { PictureRequest, PixelAnswer } from '../protocol.js';
import { askJson } from './connection.js';
import { element, part } from './elements.js';
import type { Mover, Point } from './gestures.js';
import type { Painter } from './painter.js';

const HOVER_MS = 90;
const TIP = { columns: 10, gap: 14 };
const ROWS_KEPT = 5;

const spell = (value: number | string | null) =>
  typeof value === 'number' && !Number.isInteger(value) ? String(Number(value.toPrecision(7))) : String(value ?? '–');

function describe({ particles, count, value, layerNames }: PixelAnswer, rows: number, columns: number): HTMLElement[] {
  const largest = new Set(particles.toSorted((a, b) => b.weight - a.weight).slice(0, rows));
  const heading =
    value !== undefined && count > 0
      ? `Value ${spell(value)}, from ${count.toLocaleString('en')} row${count > 1 ? 's' : ''}`
      : '';
  return [
    ...(heading ? [element('p', {}, element('b', {}, heading))] : []),
    ...particles
      .flatMap((particle, i) => (largest.has(particle) ? { ...particle, layerName: layerNames[i] } : []))
      .flatMap(({ row, weight, values, layerName }) => [
        element('p', { className: 'quiet' }, layerName),
        element('p', {}, element('b', {}, `Row ${row}`), ` · ${Number((100 * weight).toPrecision(3))}% of the pixel`),
        element(
          'dl',
          {},
          ...Object.entries(values)
            .slice(0, columns)
            .flatMap(([name, cell]) => [element('dt', {}, name), element('dd', {}, spell(cell))]),
        ),
      ]),
  ];
}

export class Picker {
  private waiting = 0;
  private hovered: Point | undefined;
  private clicked: readonly number[] | undefined;
  /** The picture that the rows on the page are from. */
  private picture: PictureRequest | undefined;

  constructor(
    private readonly painter: Painter,
    private readonly mover: Mover,
  ) {
    part('stage').addEventListener('pointermove', (event) => {
      this.hideTip();
      if (event.buttons === 0) this.waiting = window.setTimeout(() => void this.hover(event), HOVER_MS);
    });
    for (const type of ['pointerleave', 'pointerdown', 'wheel'])
      part('stage').addEventListener(type, () => this.hideTip(), { passive: true });
    painter.listen(() => {
      if (painter.shown?.request === this.picture) return;
      this.picture = painter.shown?.request;
      this.hideTip();
      part('picked').hidden = true;
    });
  }

  async keep(pixel: readonly number[]): Promise<void> {
    this.clicked = pixel;
    const picked = await this.pick('click', pixel);
    if (this.clicked !== pixel) return;
    part('picked').replaceChildren(...(picked ? describe(picked, ROWS_KEPT, Infinity) : []));
    part('picked').hidden = !picked;
  }

  private hideTip(): void {
    window.clearTimeout(this.waiting);
    this.hovered = undefined;
    part('tip').hidden = true;
  }

  /** Asks for a pixel's rows. Hovers and clicks wait in separate queues, so that neither replaces the other. */
  private async pick(queue: 'hover' | 'click', pixel: readonly number[]): Promise<PixelAnswer | undefined> {
    const { picture } = this;
    if (!picture || pixel.some((place) => place < 0)) return undefined;
    const request = { ...picture, tab: `${picture.tab} ${queue}`, at: pixel.map(Math.floor) };
    const picked = await askJson<PixelAnswer>('pick', request).catch(() => undefined);
    return picked?.count && picture === this.picture ? picked : undefined;
  }

  private async hover(point: Point): Promise<void> {
    this.hovered = point;
    const picked = this.painter.isCurrent ? await this.pick('hover', this.mover.pixelAt(point)) : undefined;
    if (!picked || this.hovered !== point) return;
    const tip = part('tip');
    tip.replaceChildren(...describe(picked, picked.value === undefined || picked.count === 1 ? 1 : 0, TIP.columns));
    tip.hidden = false;
    const stage = part('stage').getBoundingClientRect();
    const beside = (place: number, length: number, room: number) =>
      `${Math.max(0, place + TIP.gap + length < room ? place + TIP.gap : place - TIP.gap - length)}px`;
    tip.style.left = tip.style.top = '0';
    Object.assign(tip.style, {
      left: beside(point.clientX - stage.left, tip.offsetWidth, stage.width),
      top: beside(point.clientY - stage.top, tip.offsetHeight, stage.height),
    });
  }
}
