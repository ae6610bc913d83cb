/** Remembers one result for each owner, for work that is begun early, or that a viewer asks for at each move of the pointer. */
export function lastResult<T>(): (owner: object, key: unknown, make: () => Promise<T>) => Promise<T> {
  const known = new WeakMap<object, { key: unknown; result: Promise<T> }>();
  return (owner, key, make) => {
    const last = known.get(owner);
    if (last && last.key === key) return last.result;
    const result = make();
    known.set(owner, { key, result });
    // A failure is forgotten, since work that was aborted may be wanted again.
    result.catch(() => {
      if (known.get(owner)?.result === result) known.delete(owner);
    });
    return result;
  };
}
