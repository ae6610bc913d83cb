/** CSV, TSV and whitespace tables. */
import { inputError } from '../../core/errors.js';
import { counted, quoted } from '../../core/words.js';
import type { Schema } from '../../data/trajectory.js';
import { ByteReader, type Stretch } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { readRows, type Dialect } from '../text/rows.js';
import { sniff } from '../text/sniff.js';

const SAMPLE_BYTES = 2 ** 18;

export async function* findFrames(file: InputFile, { decimal, warn }: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  await reader.peek(SAMPLE_BYTES);
  let end = (await reader.wholeLines()) ?? reader.position;
  // A short file's last line may have no line end yet.
  if (end - reader.position < SAMPLE_BYTES) end = (await reader.wholeLines(end - reader.position)) ?? end;
  const { dialect, fields, dataStart, notes, units, unexplainedLines, hiddenRows } = sniff(
    reader.buffer.subarray(reader.position, end),
    decimal,
  );
  for (const start = reader.position + dataStart; reader.position < start;) await reader.nextLine();

  for (const row of units) warn(`the row ${quoted(row)}, under the header, was taken for units`);
  if (unexplainedLines > 0)
    warn(`no header was found, and ${counted(unexplainedLines, 'line')} above the numbers went unread`);
  const layout = { schema: { format: 'text table', fields, notes }, dialect, hiddenRows };
  yield storedTable(file, { start: reader.offset, line: reader.line }, layout, warn);
}

function storedTable(
  file: InputFile,
  body: Stretch,
  { schema, dialect, hiddenRows }: { schema: Schema; dialect: Dialect; hiddenRows: number },
  warn: ReadOptions['warn'],
): StoredFrame {
  const names = schema.fields.map(({ name }) => name);
  return {
    schema,
    async read(selection) {
      const { count, columns, ...rows } = await readRows(new ByteReader(file, body), dialect, names, selection);
      if (file.gzip?.isCutShort) throw inputError('its gzip data is cut short');
      const hidden = hiddenRows + rows.hiddenRows;
      if (hidden > 0) warn(`${counted(hidden, 'line')} starting with # looked like rows, and were skipped as comments`);
      return { count, columns };
    },
  };
}
