import { fstatSync, writeFileSync } from 'node:fs';
import { writeError } from './file-errors.js';

/** Node's own stream for a file ignores a short write, which is how a full disk first shows. */
export function writeOut(data: string | Uint8Array): void {
  try {
    if (fstatSync(1).isFile()) writeFileSync(1, data);
    else process.stdout.write(data);
  } catch (error) {
    throw writeError('stdout', error);
  }
}
