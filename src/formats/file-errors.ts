/** File errors in plain words. */
import { getSystemErrorMap } from 'node:util';
import { FlurryError, inputError, messageOf, systemError } from '../core/errors.js';

function reason(error: unknown): string {
  const { errno } = error as NodeJS.ErrnoException;
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
}

export function readError(path: string, error: unknown): FlurryError {
  return inputError(`cannot read ${path}: ${reason(error)}`, error);
}

/**
 * Returns a `readError` for anything thrown while reading. Libraries throw obscure errors at damaged files, so those
 * are reworded.
 */
export function explained(path: string, error: unknown): FlurryError {
  const isClear = error instanceof FlurryError || 'syscall' in Object(error);
  if (error instanceof RangeError && /allocat/i.test(error.message))
    return systemError(`there is not enough memory to read ${path}`, error);
  return readError(
    path,
    isClear ? error : inputError(`it is damaged, or of a kind that is not supported (${messageOf(error)})`, error),
  );
}

export function writeError(path: string, error: unknown): FlurryError {
  return error instanceof FlurryError ? error : systemError(`cannot write ${path}: ${reason(error)}`, error);
}
