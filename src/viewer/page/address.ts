/** The state in the address's fragment, so that a reload or a link keeps it. */
import type { EditedScene } from '../protocol.js';
import { isSame, type PageState } from './store.js';

/** Browsers refuse a page that changes its address much more often. */
const WRITING_MS = 350;

function isScene(given: unknown): given is EditedScene {
  const isListOf = (list: unknown, test: (item: Record<string, unknown>) => boolean) =>
    Array.isArray(list) && list.length > 0 && list.every((item) => item instanceof Object && test(item as never));
  const hasKeyframes = ({ keyframes }: Record<string, unknown>) =>
    keyframes === undefined || isListOf(keyframes, ({ frame }) => Number.isInteger(frame));
  const { panels } = Object(given) as Record<string, unknown>;
  return isListOf(panels, (panel) => hasKeyframes(panel) && isListOf(panel.layers, hasKeyframes));
}

/** Returns the state in an address. `given` is the command's scene, which is used if the address has none. */
export function stateInAddress(given: EditedScene, address = location.href): Pick<PageState, 'scene' | 'frame'> {
  try {
    const { scene, frame } = JSON.parse(decodeURIComponent(new URL(address).hash.slice(1))) as Partial<PageState>;
    return { scene: isScene(scene) ? scene : given, frame };
  } catch {
    return { scene: given, frame: undefined };
  }
}

/**
 * Writes the state into the address. A scene that has not been edited is left out, so that a reload follows its file.
 */
export function writeAddress({ scene, frame }: PageState, given: EditedScene): void {
  const text = JSON.stringify({ scene: isSame(scene, given) ? undefined : scene, frame });
  const hash = text === '{}' ? '' : `#${encodeURIComponent(text)}`;
  if (hash !== location.hash) history.replaceState(null, '', location.search + hash);
}

/** Returns a function that calls `write` at once, or as soon as the last call is long enough ago. */
export function throttled(write: () => void): () => void {
  let isResting = false;
  let isWanted = false;
  return function call() {
    isWanted = isResting;
    if (isResting) return;
    write();
    isResting = true;
    window.setTimeout(() => {
      isResting = false;
      if (isWanted) call();
    }, WRITING_MS);
  };
}
