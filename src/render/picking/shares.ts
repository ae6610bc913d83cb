/** One row's part in a pixel. */
export interface Share {
  /** Among the frame's particles, or those of one `part` of it. */
  readonly index: number;
  readonly part?: number;
  readonly weight: number;
}

export interface Shares {
  /** Nearest first. */
  readonly shares: readonly Share[];
  /** Of what is no particle, such as a cell's edge. */
  readonly other?: number;
  readonly value?: number;
}

export type Pixel = readonly [x: number, y: number];

/** Remembers one result, which a viewer asks for again at each move of the pointer. */
export function lastResult<T>(): (owner: object, key: unknown, make: () => Promise<T>) => Promise<T> {
  const known = new WeakMap<object, { key: unknown; result: Promise<T> }>();
  return (owner, key, make) => {
    const last = known.get(owner);
    const result = last && last.key === key ? last.result : make();
    known.set(owner, { key, result });
    return result;
  };
}
