/** `input`: the caller can fix an argument or a file. `system`: the GPU, the disk or another program failed. */
export type ErrorKind = 'input' | 'system';

/** An expected failure, with a message that is complete without a stack trace. */
export class FlurryError extends Error {
  override readonly name = 'FlurryError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function inputError(message: string, cause?: unknown): FlurryError {
  return new FlurryError('input', message, { cause });
}

export function systemError(message: string, cause?: unknown): FlurryError {
  return new FlurryError('system', message, { cause });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function requireInteger(name: string, value: number, min: number, max: number): number {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw inputError(`${name} must be a whole number from ${min} to ${max}, not ${value}`);
  }
  return value;
}

/** Marks a promise that will be awaited later, so that a failure in the meantime is not an unhandled rejection. */
export function awaitedLater<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}
