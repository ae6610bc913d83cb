/** An option is declared once. Its flag, its check in the library, its type and its row in the manual follow from that. */

export interface ValueType<T> {
  /** The words that complete the sentence "It must be …". */
  readonly expected: string;
  readonly accepts: (value: unknown) => value is T;
  /** Turns a flag's text into a value for `accepts` to judge. A switch has none. */
  readonly parse?: (text: string) => unknown;
  readonly choices?: readonly string[];
  /** The JSON Schema of the values that a scene file may hold. */
  readonly schema?: object;
}

export interface Option<T = unknown> {
  readonly type: ValueType<T>;
  /** What follows the flag, such as `<n>`, or `[text]` where it may be left out. */
  readonly value?: string;
  /** An option with no help belongs to the library alone, and has no flag. */
  readonly help?: string;
  /** The help of the --no- flag, for a switch that the data decides when it is not given. */
  readonly opposite?: string;
  readonly default?: T;
  readonly short?: string;
  readonly conflicts?: readonly string[];
  readonly isRequired?: boolean;
  /** Each use of the flag adds to a list. */
  readonly isRepeatable?: boolean;
  /** Keyframes may give this option. Its flag may then be A:B, from the first frame to the last. */
  readonly canMove?: boolean;
  /** The value is a path. In a scene file, it is relative to that file. */
  readonly isPath?: boolean;
}

/** A flag's A:B, from the first frame to the last. */
export class Sweep {
  constructor(readonly ends: readonly [unknown, unknown]) {}

  toString(): string {
    return this.ends.join(':');
  }
}

/** Returns the two ends of text such as 1:2.5 or z=3:11, or undefined for any other text. */
export function sweepEnds(text: string): string[] | undefined {
  const ends = text.split(':');
  return ends.length === 2 && ends.every((end) => /^(\w+=)?[-+.\d]|^[xy][yz]$/i.test(end)) ? ends : undefined;
}

/** Keys of a scene's description, with their values. */
export type Keys = Readonly<Record<string, unknown>>;

export type Options = Readonly<Record<string, Option>>;

type ValueOf<O> = O extends { type: ValueType<infer T> } ? T : never;

export type Values<O extends Options> = { readonly [K in keyof O]?: ValueOf<O[K]> };

export type WithDefaults<O extends Options> = Values<O> & {
  readonly [K in keyof O as O[K] extends { default: unknown } ? K : never]: ValueOf<O[K]>;
};

/** Picks the members of `values` that `options` declares and that are set. */
export function pickOptions<O extends Options>(options: O, values: object): Values<O> {
  const entries = Object.keys(options).map((name) => [name, (values as Record<string, unknown>)[name]] as const);
  return Object.fromEntries(entries.filter(([, value]) => value != null)) as Values<O>;
}

export function withDefaults<O extends Options>(options: O, values: Values<O>): WithDefaults<O> {
  const defaults = Object.entries(options).map(([name, option]) => [name, option.default] as const);
  return { ...Object.fromEntries(defaults), ...pickOptions(options, values) } as WithDefaults<O>;
}

/** Returns an option's flag: `--color-scale` for colorScale. A switch that is on by default gets a --no- flag. */
export function flagOf(name: string, option: Option): string {
  return `--${option.default === true ? 'no-' : ''}${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

/** Returns a flag as the help shows it, such as `-s, --size <n|WxH>`. */
export function spellFlag(name: string, option: Option): string {
  return `${option.short ? `-${option.short}, ` : ''}${flagOf(name, option)}${option.value ? ` ${option.value}` : ''}`;
}

/** Returns an option's help, with its choices and its default. */
export function describeOption({ help = '', type: { choices }, default: usual }: Option): string {
  const list = choices && choices.length > 1 ? `: ${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}` : '';
  const isShown = typeof usual === 'string' || typeof usual === 'number';
  return `${help}${list}${isShown ? ` (default: ${usual})` : ''}`;
}
