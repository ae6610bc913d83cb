/** CSV, TSV and whitespace tables. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import type { ByteReader } from '../bytes.js';
import { quoted } from './cells.js';
import { readRows } from './rows.js';
import { sniff } from './sniff.js';
import type { Table, TableRequest } from './table.js';

const SAMPLE_BYTES = 2 ** 18;

export async function* readDelimited(reader: ByteReader, request: TableRequest): AsyncGenerator<Table> {
  await reader.peek(SAMPLE_BYTES);
  let end = (await reader.wholeLines()) ?? reader.position;
  // A short file's last line may have no line end yet.
  if (end - reader.position < SAMPLE_BYTES) end = (await reader.wholeLines(end - reader.position)) ?? end;
  const { dialect, fields, dataStart, notes, units, unexplainedLines, hiddenRows } = sniff(
    reader.buffer.subarray(reader.position, end),
    request.decimal,
  );
  for (const start = reader.position + dataStart; reader.position < start;) await reader.nextLine();

  const layout = { format: 'text table', fields, notes };
  const names = fields.map(({ name }) => name);
  const rows = await readRows(reader, dialect, names, request.select(layout));
  if (reader.isCutShort) throw inputError('its gzip data is cut short');
  for (const row of units) request.warn(`the row ${quoted(row)}, under the header, was taken for units`);
  if (unexplainedLines > 0)
    request.warn(`no header was found, and ${counted(unexplainedLines, 'line')} above the numbers went unread`);
  const hidden = hiddenRows + rows.hiddenRows;
  if (hidden > 0)
    request.warn(`${counted(hidden, 'line')} starting with # looked like rows, and were skipped as comments`);
  yield { layout, ...rows };
}
