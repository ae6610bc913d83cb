/** The page's one state. Every edit changes it at once, and all that the page shows follows from it. */
import type { EditedScene, LayerPlace } from '../protocol.js';

/** Edits of one kind that follow each other this closely are undone together. */
const GESTURE_MS = 600;
const MOST_UNDONE = 500;

export interface PageState {
  readonly scene: EditedScene;
  /** The layer that the controls are for. */
  readonly place: LayerPlace;
  readonly frame?: number;
}

export const isSame = (first: unknown, second: unknown) => JSON.stringify(first) === JSON.stringify(second);

function withValidPlace(state: PageState): PageState {
  const { panels } = state.scene;
  const panel = Math.min(state.place.panel, panels.length - 1);
  return { ...state, place: { panel, layer: Math.min(state.place.layer, panels[panel].layers.length - 1) } };
}

export class Store {
  private readonly past: PageState[] = [];
  private readonly future: PageState[] = [];
  private readonly listeners: (() => void)[] = [];
  private gesture = { name: '', time: 0 };

  constructor(public state: PageState) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  listen(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Changes the state. `gesture` names a drag or the like, whose many steps are undone as one edit. */
  edit(changes: Partial<PageState>, gesture = ''): void {
    const { scene = this.state.scene } = changes;
    if (isSame(scene, this.state.scene)) {
      this.set({ ...changes, scene: this.state.scene });
      return;
    }
    const time = performance.now();
    const isContinued = gesture !== '' && gesture === this.gesture.name && time - this.gesture.time < GESTURE_MS;
    if (!isContinued) {
      this.past.push(this.state);
      if (this.past.length > MOST_UNDONE) this.past.shift();
    }
    this.future.length = 0;
    this.gesture = { name: gesture, time };
    this.set(changes);
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  private travel(from: PageState[], to: PageState[]): void {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.gesture = { name: '', time: 0 };
    this.set(state);
  }

  private set(changes: Partial<PageState>): void {
    this.state = withValidPlace({ ...this.state, ...changes });
    for (const listener of this.listeners) listener();
  }
}
