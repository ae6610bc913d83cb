/** The order of a numbered series of files. */
import { compareNaturally } from '../core/order.js';

/** A number in a name. It may have a fraction or an exponent as %g writes them, unless it is part of something like 1.2.3. */
const NUMBER = /((?<![\d.])\d+(?:\.\d+(?!\d|\.\d))?(?:e[-+]\d+)?|\d+)/;

/** A name split into text and numbers, which alternate. */
type Key = (string | number)[];

function keysOf(names: readonly string[]): Key[] {
  // Times such as u_0.25 and u_0.5 are fractions; in dump_1.20 and dump_1.100, with one whole part throughout, they are not.
  const wholes = new Set(names.map((name) => /(?<![\d.])(\d+)\.\d[^\\/]*$/.exec(name)?.[1]));
  const hasSteps = wholes.size === 1 && !wholes.has('0') && !wholes.has(undefined);
  const split = names.map((name) => name.toLowerCase().split(hasSteps ? /(\d+)/ : NUMBER));
  const lead = (parts: readonly string[], place: number) => parts.slice(0, place).join('');
  const leads = new Set(split.flatMap((parts) => parts.flatMap((_, i) => (i % 2 === 1 ? lead(parts, i) : []))));
  // The hyphen is a sign in t_-1, and in t-1 beside t0; in frame-1 and frame-2 it is not.
  const isSigned = (text: string) => text.endsWith('-') && (/[_=]-$/.test(text) || leads.has(text.slice(0, -1)));
  return split.map((parts) =>
    parts.map((part, i) => {
      if (i % 2 === 1) return isSigned(lead(parts, i)) ? -Number(part) : Number(part);
      return isSigned(lead(parts, i + 1)) ? part.slice(0, -1) : part;
    }),
  );
}

function compareKeys(a: Key, b: Key): number {
  const place = a.findIndex((part, i) => i < b.length && part !== b[i]);
  if (place < 0) return 0;
  return a[place] < b[place] ? -1 : 1;
}

/** Sorts names so that frame_9 comes before frame_10, and t_-1 before t_0.5. */
export function inSeriesOrder<Item extends { readonly name: string }>(items: readonly Item[]): Item[] {
  const keys = keysOf(items.map(({ name }) => name));
  return [...items.keys()]
    .sort((a, b) => compareKeys(keys[a], keys[b]) || compareNaturally(items[a].name, items[b].name))
    .map((i) => items[i]);
}
