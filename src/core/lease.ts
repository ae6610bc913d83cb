import { inputError } from './errors.js';

/** Keeps a resource until the calls that use it have ended, and refuses later ones: one use of a freed buffer fails a GPU for good. */
export class Lease {
  private users = 1;
  private isEnded = false;

  constructor(
    private readonly name: string,
    private readonly free: () => void,
  ) {}

  guard<Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>): (...args: Args) => Promise<Result> {
    return async (...args) => {
      if (this.isEnded) throw inputError(`${this.name} has been disposed`);
      this.users++;
      return work(...args).finally(() => this.leave());
    };
  }

  end(): void {
    if (!this.isEnded) this.leave();
    this.isEnded = true;
  }

  private leave(): void {
    if (--this.users === 0) this.free();
  }
}
