/** Turns pointers, the wheel and keys into edits of the view. */
import { VIEW_KEYS, type Viewport } from '../protocol.js';
import { withoutKeys, withTimeline } from './edits.js';
import { part } from './elements.js';
import { withMove, type ViewMove } from './moves.js';
import type { Painter } from './painter.js';
import type { Store } from './store.js';

/** The degrees that a drag across the shorter side turns the view. */
const TURN = 200;
/** The farthest that a pointer may move in a click, in CSS pixels. */
const CLICK_REACH = 4;
const KEY_STEP = 24;
const ARROWS: Partial<Record<string, readonly [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Point {
  readonly clientX: number;
  readonly clientY: number;
}

type Pixel = readonly [number, number];

/** Moves the view of the panel that the pointer was last in. */
export class Mover {
  private aimed = 0;

  constructor(
    private readonly store: Store,
    private readonly painter: Painter,
  ) {}

  get viewport(): Viewport | undefined {
    const viewports = this.painter.shown?.answer.viewports;
    return viewports?.at(this.aimed) ?? viewports?.[0];
  }

  /** The picture's pixels for each of the page's. */
  get density(): number {
    return (this.painter.shown?.answer.size.width ?? 1) / part('picture').getBoundingClientRect().width;
  }

  get middle(): Pixel {
    const { x = 0, y = 0, width = 0, height = 0 } = this.viewport?.area ?? {};
    return [x + width / 2, y + height / 2];
  }

  pixelAt({ clientX, clientY }: Point): Pixel {
    const { left, top } = part('picture').getBoundingClientRect();
    return [(clientX - left) * this.density, (clientY - top) * this.density];
  }

  aim(point: Point): void {
    const [x, y] = this.pixelAt(point);
    const isIn = ({ area }: Viewport) =>
      x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
    const found = this.painter.shown?.answer.viewports.findIndex(isIn) ?? -1;
    if (found >= 0) this.aimed = found;
  }

  move(move: ViewMove, gesture = 'move', target = this.viewport): void {
    const { shown, moment } = this.painter;
    if (!shown || !target) return;
    const moved = withMove(this.store.state.scene, shown.answer.viewports, target, move, moment);
    this.store.edit({ scene: withTimeline(moved, moment) }, gesture);
  }

  /** Writes the selected panel's view into the scene, if it is still fitted. */
  pin(gesture: string): void {
    const { scene, place } = this.store.state;
    const target = this.painter.shown?.answer.viewports.find(({ panel }) => panel === place.panel);
    if (!('view' in scene.panels[place.panel] || 'keyframes' in scene.panels[place.panel]))
      this.move({}, gesture, target);
  }

  reset(): void {
    const { scene } = this.store.state;
    this.store.edit({ scene: { ...scene, panels: scene.panels.map((panel) => withoutKeys(panel, VIEW_KEYS)) } });
  }
}

export function addGestures(mover: Mover, onClick: (pixel: Pixel) => void): void {
  const stage = part('stage');
  const pointers = new Map<number, Point>();
  let travelled = 0;
  const zoom = (scale: number, from: Pixel, to = from) =>
    mover.move({ scale, shift: [to[0] - scale * from[0], to[1] - scale * from[1]] });
  function drag(across: number, down: number, isPanning: boolean): void {
    const { width, height } = part('picture').getBoundingClientRect();
    const degrees = TURN / Math.min(width, height);
    mover.move(
      isPanning || !mover.viewport?.canTurn
        ? { shift: [across * mover.density, down * mover.density] }
        : { turn: [-across * degrees, down * degrees] },
    );
  }
  const apart = (a: Point, b: Point) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  const between = (a: Point, b: Point) =>
    mover.pixelAt({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });

  stage.addEventListener('pointerdown', (event) => {
    stage.setPointerCapture(event.pointerId);
    mover.aim(event);
    pointers.set(event.pointerId, event);
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  stage.addEventListener('pointermove', (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || (travelled < CLICK_REACH && apart(before, event) < CLICK_REACH)) return;
    travelled += apart(before, event);
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((point) => point !== event);
    if (other)
      zoom((1 + apart(event, other)) / (1 + apart(before, other)), between(before, other), between(event, other));
    else drag(event.clientX - before.clientX, event.clientY - before.clientY, event.shiftKey || event.buttons > 1);
  });
  stage.addEventListener('pointerup', (event) => {
    const wasDown = pointers.delete(event.pointerId);
    if (wasDown && travelled < CLICK_REACH) onClick(mover.pixelAt(event));
  });
  stage.addEventListener('pointercancel', ({ pointerId }) => pointers.delete(pointerId));
  stage.addEventListener('contextmenu', (event) => event.preventDefault());
  stage.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      mover.aim(event);
      // A pinch on a trackpad comes as small steps with the control key.
      const pinchFactor = event.ctrlKey ? 5 : 1;
      const pixels = event.deltaY * (event.deltaMode > 0 ? 16 : pinchFactor);
      zoom(2 ** Math.max(-2, Math.min(2, -pixels / 300)), mover.pixelAt(event));
    },
    { passive: false },
  );
  stage.addEventListener('keydown', (event) => {
    const { key, shiftKey } = event;
    const arrow = ARROWS[key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) drag(KEY_STEP * arrow[0], KEY_STEP * arrow[1], shiftKey);
    else if (/^[-+=_]$/.test(key)) zoom(/[+=]/.test(key) ? 1.25 : 0.8, mover.middle);
    else if (/^[r0]$/i.test(key)) mover.reset();
    else if (key === 'Enter') onClick(mover.middle);
    else return;
    event.preventDefault();
  });
}
