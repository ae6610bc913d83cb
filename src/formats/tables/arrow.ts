/** Arrow IPC files and streams, which include Feather version 2. */
import { tableOfArrow } from '../../data/arrow-table.js';
import { wholeFile } from '../bytes.js';
import { weakly, type ReadOptions, type StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { decodeArrow } from './arrow-ipc.js';

export async function* findFrames(file: InputFile, { dateOrder }: ReadOptions): AsyncGenerator<StoredFrame> {
  const load = weakly(async () => tableOfArrow(decodeArrow(await wholeFile(file)), dateOrder));
  yield {
    schema: (await load()).schema,
    async read(selection) {
      const table = await load();
      return {
        count: table.count,
        columns: new Map([...selection.keys()].map((place) => [place, table.column(place)])),
      };
    },
  };
}
