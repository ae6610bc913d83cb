/** Layers that guess their columns take those of the first layer, so that no file is drawn with its axes swapped. */
import { findField } from '../data/field.js';
import type { Keys } from '../options/option.js';
import { choosePositions } from '../scene/particles/roles.js';
import type { Sources } from '../scene/sources.js';

/** Returns nothing for a layer that is at fault, since opening it reports that. */
async function guessOf(keys: Keys, sources: Sources) {
  try {
    const { schema } = await sources.table(keys);
    const { x, y } = choosePositions(schema, keys, () => undefined);
    return { fields: schema.fields, x: x.name, y: y.name };
  } catch {
    return undefined;
  }
}

/** Returns the keys to add to a layer, which are none unless it has the first layer's columns and would choose others. */
export async function axesLike(first: Keys, keys: Keys, sources: Sources): Promise<Keys> {
  const [wanted, guess] = await Promise.all([guessOf(first, sources), guessOf(keys, sources)]);
  if (!wanted || !guess) return {};
  const [x, y] = [wanted.x, wanted.y].map((name) => findField(guess.fields, name)?.name);
  return x === undefined || y === undefined || (x === guess.x && y === guess.y) ? {} : { x, y };
}
