/** Shows the row under the pointer, and keeps those of a click beside the picture. */
import type { PickedPixel } from '../../render/pick.js';
import { element, part } from './elements.js';
import { placeOf, type Point } from './gestures.js';
import { ask, type Session } from './session.js';

const HOVER_MS = 90;
const TIP = { columns: 10, gap: 14 };
const ROWS_KEPT = 5;

const spell = (value: number | string | null) =>
  typeof value === 'number' && !Number.isInteger(value) ? String(Number(value.toPrecision(7))) : String(value ?? '–');

function describe({ particles, count, value }: PickedPixel, rows: number, columns: number): HTMLElement[] {
  const largest = new Set(particles.toSorted((a, b) => b.weight - a.weight).slice(0, rows));
  const heading =
    value !== undefined && count > 0
      ? `Value ${spell(value)}, from ${count.toLocaleString('en')} row${count > 1 ? 's' : ''}`
      : '';
  return [
    ...(heading ? [element('p', {}, element('b', {}, heading))] : []),
    ...particles
      .filter((particle) => largest.has(particle))
      .flatMap(({ row, weight, values }) => [
        element('p', {}, element('b', {}, `Row ${row}`), ` · ${Number((100 * weight).toPrecision(3))}% of the pixel`),
        element(
          'dl',
          {},
          ...Object.entries(values)
            .slice(0, columns)
            .flatMap(([name, own]) => [element('dt', {}, name), element('dd', {}, spell(own))]),
        ),
      ]),
  ];
}

export class Picker {
  private waiting = 0;
  private hovered: Point | undefined;

  constructor(private readonly session: Session) {
    part('stage').addEventListener('pointermove', (event) => {
      this.hide();
      if (event.buttons === 0)
        this.waiting = window.setTimeout(() => void this.hover((this.hovered = event)), HOVER_MS);
    });
    for (const type of ['pointerleave', 'pointerdown', 'wheel'])
      part('stage').addEventListener(type, () => this.hide(), { passive: true });
  }

  hide(): void {
    window.clearTimeout(this.waiting);
    this.hovered = undefined;
    part('tip').hidden = true;
  }

  async keep(place: readonly number[]): Promise<void> {
    const picked = await this.pick(place);
    part('picked').replaceChildren(...(picked ? describe(picked, ROWS_KEPT, Infinity) : []));
    part('picked').hidden = !picked;
  }

  private async pick(place: readonly number[]): Promise<PickedPixel | undefined> {
    const { size, state } = this.session;
    const at = [Math.floor(place[0] * size.width), Math.floor(place[1] * size.height)];
    if (place.some((fraction) => fraction < 0 || fraction >= 1)) return undefined;
    const picked = await ask('pick', { ...size, ...state, at })
      .then((response) => response.json() as Promise<PickedPixel>)
      .catch(() => undefined);
    return picked?.count ? picked : undefined;
  }

  private async hover(point: Point): Promise<void> {
    const [picked, tip] = [this.session.isDrawing ? undefined : await this.pick(placeOf(point)), part('tip')];
    if (!picked || this.hovered !== point) return;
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
