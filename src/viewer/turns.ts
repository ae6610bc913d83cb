/** Runs work one piece at a time. Each asker has at most one piece waiting: the newest. */

const MOST_WAITING = 64;

export class Turns {
  private readonly waiting = new Map<string, { run: () => Promise<void>; drop: () => void }>();
  isRunning = false;

  /** Queues work and resolves to its result, or to undefined if newer work took its place. */
  take<T>(asker: string, work: () => Promise<T>): Promise<T | undefined> {
    const { waiting } = this;
    return new Promise((resolve, reject) => {
      const replaced = waiting.has(asker) || waiting.size < MOST_WAITING ? asker : [...waiting.keys()][0];
      waiting.get(replaced)?.drop();
      if (replaced !== asker) waiting.delete(replaced);
      waiting.set(asker, { run: () => work().then(resolve, reject), drop: () => resolve(undefined) });
      if (!this.isRunning) void this.runAll();
    });
  }

  private async runAll(): Promise<void> {
    this.isRunning = true;
    for (const [asker, { run }] of this.waiting) {
      this.waiting.delete(asker);
      await run();
    }
    this.isRunning = false;
  }
}
