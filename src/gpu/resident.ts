interface Owner {
  dispose(): void;
}

/** Keeps the data that was drawn last on the GPU. Whoever takes it owns it, so draws may overlap. */
export class Resident {
  private kept: { key: readonly unknown[]; data: Owner } | undefined;
  private isClosed = false;

  /** Data under another key is freed, to make room for what the caller will upload. */
  take(key: readonly unknown[]): Owner | undefined {
    const { kept } = this;
    this.kept = undefined;
    if (kept?.key.length === key.length && key.every((part, i) => part === kept.key[i])) return kept.data;
    kept?.data.dispose();
    return undefined;
  }

  keep(key: readonly unknown[], data: Owner): void {
    this.kept?.data.dispose();
    this.kept = { key, data };
    if (this.isClosed) this.close();
  }

  close(): void {
    this.isClosed = true;
    this.take([]);
  }
}
