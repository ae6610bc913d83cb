import { fstatSync, writeFileSync } from 'node:fs';
import { writeError } from './file-errors.js';

/** Writes to stdout. A file is written directly, since Node's stream ignores the short write by which a full disk first shows. */
export function writeOut(data: string | Uint8Array): void {
  try {
    if (fstatSync(1).isFile()) writeFileSync(1, data);
    else process.stdout.write(data);
  } catch (error) {
    throw writeError('stdout', error);
  }
}
