/** Tables from different inputs are drawn along the same axes, so they agree on those axes' columns and on their kind. */
import { MAX_ROWS } from '../data/column.js';
import { findField, type Field } from '../data/field.js';
import type { Keys } from '../options/option.js';
import { areAxes, choosePositions } from '../scene/particles/roles.js';
import type { Sources } from '../scene/sources.js';
import type { Style } from '../styles/style.js';

interface Plan {
  readonly style: Style;
  readonly keys: Keys;
}

interface Axes {
  readonly fields: readonly Field[];
  readonly x: Field;
  readonly y: Field;
  /** Whether x and y were taken for their places in the file, with no word from the user or from their names. */
  readonly isGuess: boolean;
}

/** Returns nothing for a layer that is no table or is at fault, since opening it reports that. */
async function axesOf({ style, keys }: Plan, sources: Sources): Promise<Axes | undefined> {
  if (!('x' in style.options)) return undefined;
  // An aggregate opens its table in parts, and asking in the same way spares a second opening.
  const mostRows =
    style.names.includes('aggregate') && keys.aggregate ? (sources.hooks.mostRows ?? MAX_ROWS) : undefined;
  try {
    const { schema } = await sources.table(keys, mostRows);
    const { x, y } = choosePositions(schema, keys, () => undefined);
    const isGuess = (keys.x ?? keys.y ?? schema.defaults?.x) === undefined && !areAxes(x.name, y.name);
    return { fields: schema.fields, x, y, isGuess };
  } catch {
    return undefined;
  }
}

/** A guess follows the first one if the table has those columns, so that no file is drawn with its axes swapped. */
function following(axes: Axes, first: Axes | undefined): Axes {
  const [x, y] = [first?.x, first?.y].map((field) => field && findField(axes.fields, field.name));
  return axes.isGuess && x && y ? { ...axes, x, y } : axes;
}

export async function withSharedAxes<P extends Plan>(panels: P[][], sources: Sources): Promise<P[][]> {
  const plans = panels.flat();
  const found = await Promise.all(plans.map((plan) => axesOf(plan, sources)));
  const firstGuess = found.find((axes) => axes?.isGuess);
  const chosen = found.map((axes) => axes && following(axes, firstGuess));
  const textsAlong = (axis: 'x' | 'y') =>
    new Set(chosen.flatMap((axes) => (axes?.[axis].kind === 'text' ? axes[axis].name.toLowerCase() : [])));
  const texts = { x: textsAlong('x'), y: textsAlong('y') };

  function agreed(plan: P): P {
    const place = plans.indexOf(plan);
    const axes = chosen[place];
    if (!axes) return plan;
    const isMoved = axes.x !== found[place]?.x || axes.y !== found[place].y;
    // A column of 1 and 4 is one of categories too, beside another file's 1, 2a and 2b.
    const categoryAxes = (['x', 'y'] as const).filter(
      (axis) => axes[axis].kind !== 'text' && texts[axis].has(axes[axis].name.toLowerCase()),
    );
    const keys = {
      ...(isMoved && { x: axes.x.name, y: axes.y.name }),
      ...(categoryAxes.length > 0 && { categoryAxes }),
    };
    return { ...plan, keys: { ...plan.keys, ...keys } };
  }

  return panels.map((layers) => layers.map(agreed));
}
