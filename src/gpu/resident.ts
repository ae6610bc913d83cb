interface Disposable {
  dispose(): void;
}

/** Keeps the data of the scene that was drawn last on the GPU. Whoever takes some owns it, so draws may overlap. */
export class Resident {
  private readonly kept = new Map<object, { key: string; data: Disposable }>();
  private isClosed = false;

  has(owner: object, key = ''): boolean {
    return this.kept.get(owner)?.key === key;
  }

  /**
   * Hands over the owner's data if it is under this key. Data under another key is freed, to make room for the
   * caller's.
   */
  take(owner: object, key = ''): Disposable | undefined {
    const kept = this.kept.get(owner);
    this.kept.delete(owner);
    if (kept?.key === key) return kept.data;
    kept?.data.dispose();
    return undefined;
  }

  keep(owner: object, data: Disposable, key = ''): void {
    this.take(owner, key)?.dispose();
    if (this.isClosed) data.dispose();
    else this.kept.set(owner, { key, data });
  }

  /** Frees the data of all other owners. */
  keepOnly(owners: readonly object[]): void {
    for (const [owner, { data }] of this.kept) {
      if (owners.includes(owner)) continue;
      this.kept.delete(owner);
      data.dispose();
    }
  }

  close(): void {
    this.isClosed = true;
    this.keepOnly([]);
  }
}
