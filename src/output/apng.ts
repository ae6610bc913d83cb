/** An animated PNG, made by rewrapping each frame's compressed pixels. */
import { dirname } from 'node:path';
import { makeFolder, PendingFile } from '../formats/files.js';
import { bigEndian, chunk, splitPngFile } from '../render/png/container.js';
import type { Movie, Sink } from './sink.js';

export async function apngSink(path: string, { width, height, frames, fps }: Movie): Promise<Sink> {
  await makeFolder(dirname(path));
  const file = new PendingFile(path);
  const handle = await file.open();
  const append = (parts: readonly Uint8Array[]) => file.attempt(handle.appendFile(Buffer.concat(parts)));
  // Each frame lasts 100 / (100·fps) seconds, and replaces the one before, alpha included.
  const placing = [bigEndian(width, height, 0, 0, 100 * 65536 + Math.round(100 * fps)), new Uint8Array(2)];
  let sequence = 0;
  return {
    format: 'png',
    concurrency: 1,
    write({ data }) {
      const { head, stream } = splitPngFile(data);
      const isFirst = sequence === 0;
      const control = chunk('fcTL', [bigEndian(sequence++), ...placing]);
      if (isFirst)
        return append([head, ...chunk('acTL', [bigEndian(frames, 0)]), ...control, ...chunk('IDAT', [stream])]);
      return append([...control, ...chunk('fdAT', [bigEndian(sequence++), stream])]);
    },
    async finish() {
      await append(chunk('IEND', []));
      await file.attempt(handle.close());
      await file.commit();
    },
    async abandon() {
      await handle.close().catch(() => undefined);
      await file.discard();
    },
  };
}
