/** Turns pointers, the wheel and keys into moves. */
import type { Move } from '../protocol.js';
import { part } from './elements.js';
import type { Session } from './session.js';

/** Degrees for a drag across the shorter side. */
const TURN = 200;
/** In CSS pixels. */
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

/** In fractions of the picture. */
export function placeOf({ clientX, clientY }: Point): [number, number] {
  const { left, top, width, height } = part('picture').getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

export function addGestures(session: Session, onClick: (place: [number, number]) => void): void {
  const [stage, pointers] = [part('stage'), new Map<number, Point>()];
  let travelled = 0;
  const move = (how: Partial<Move>) => session.last?.drag !== 'none' && session.move(how);
  const zoom = (scale: number, from: readonly number[], to = from) =>
    move({ scale, shift: [to[0] - scale * from[0], to[1] - scale * from[1]] });
  function drag(across: number, down: number, isPanning: boolean): void {
    const { width, height } = part('picture').getBoundingClientRect();
    const degrees = TURN / Math.min(width, height);
    move(
      isPanning || session.last?.drag !== 'orbit'
        ? { shift: [across / width, down / height] }
        : { turn: [-across * degrees, down * degrees] },
    );
  }
  const apart = (a: Point, b: Point) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  const between = (a: Point, b: Point) =>
    placeOf({ clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 });

  stage.addEventListener('pointerdown', (event) => {
    stage.setPointerCapture(event.pointerId);
    travelled = pointers.set(event.pointerId, event).size > 1 ? Infinity : 0;
  });
  stage.addEventListener('pointermove', (event) => {
    const before = pointers.get(event.pointerId);
    if (!before || (travelled < CLICK_REACH && apart(before, event) < CLICK_REACH)) return;
    travelled += apart(before, event);
    const other = [...pointers.set(event.pointerId, event).values()].find((point) => point !== event);
    if (other)
      zoom((1 + apart(event, other)) / (1 + apart(before, other)), between(before, other), between(event, other));
    else drag(event.clientX - before.clientX, event.clientY - before.clientY, event.shiftKey || event.buttons > 1);
  });
  stage.addEventListener(
    'pointerup',
    (event) => pointers.delete(event.pointerId) && travelled < CLICK_REACH && onClick(placeOf(event)),
  );
  stage.addEventListener('pointercancel', ({ pointerId }) => pointers.delete(pointerId));
  stage.addEventListener('contextmenu', (event) => event.preventDefault());
  stage.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as small steps with the control key.
      const pixels = event.deltaY * (event.deltaMode > 0 ? 16 : event.ctrlKey ? 5 : 1);
      zoom(2 ** Math.max(-2, Math.min(2, -pixels / 300)), placeOf(event));
    },
    { passive: false },
  );
  stage.addEventListener('keydown', (event) => {
    const [{ key, shiftKey }, arrow] = [event, ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) drag(KEY_STEP * arrow[0], KEY_STEP * arrow[1], shiftKey);
    else if (/^[-+=_]$/.test(key)) zoom(/[+=]/.test(key) ? 1.25 : 0.8, [0.5, 0.5]);
    else if (/^[r0]$/i.test(key)) session.resetView();
    else if (key === 'Enter') onClick([0.5, 0.5]);
    else return;
    event.preventDefault();
  });
}
