/** Reads a stretch of rows: in order on this thread, or in pieces on all cores. The result is the same. */
import { awaitedLater, inputError } from '../../core/errors.js';
import { sum, type Span } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { allocate, onWorker, task } from '../../core/parallel.js';
import { joinLabels, MAX_ROWS, requireRowCount, type Column } from '../../data/column.js';
import { ByteReader, LF, type Stretch } from '../bytes.js';
import { readStored, type FileVersion } from '../file-version.js';
import type { ReadOptions } from '../format.js';
import type { InputFile } from '../input-file.js';
import { LineIndex, MOST_PIECE_BYTES, type TextPiece } from './line-index.js';
import { rowKernel, RowParser, type RowPlan, type Targets } from './row-parser.js';

export interface ParsedRows {
  readonly count: number;
  readonly columns: Map<number, Column>;
  /** The number of comments that might be rows. */
  readonly hiddenRows: number;
}

function allocateTargets({ selection }: RowPlan, rows: number, isShared?: boolean): Targets {
  return [...selection.values()].map((kind) =>
    kind === 'text' ? allocate(Int32Array, rows, isShared) : allocate(Float64Array, rows, isShared),
  );
}

/** Reads the plan's count of rows, or as many as there are. Empty rows do not count. */
export async function readRows(reader: ByteReader, plan: RowPlan, signal?: AbortSignal): Promise<ParsedRows> {
  const { count: wanted = Infinity } = plan;
  const parser = new RowParser(plan, reader.line);
  let targets = allocateTargets(plan, 0);
  let capacity = 0;
  const targetsFor = (rows: number) => {
    if (rows <= capacity) return targets;
    capacity = Math.min(wanted, MAX_ROWS, 4 * requireRowCount(rows));
    const larger = allocateTargets(plan, capacity);
    larger.forEach((target, slot) => target.set(targets[slot]));
    targets = larger;
    return targets;
  };
  for (let pending = 0; parser.count < wanted;) {
    await pause(signal);
    const end = await reader.wholeLines(pending);
    if (end === undefined && pending > 0) throw inputError(`line ${reader.line + 1} opens a quote that never closes`);
    if (end === undefined) break;
    const length = reader.buffer.copy(rowKernel().text, 0, reader.position, end);
    try {
      parser.parse(length, wanted, targetsFor);
    } finally {
      // The reader moves on after a fault too, so that a caller can see whether that was in the last line.
      reader.position += rowKernel().kernel.bytesTaken();
    }
    reader.file.countRead(rowKernel().kernel.bytesTaken());
    pending = end - reader.position;
    reader.line = parser.line;
  }
  const { count, hiddenRows, labels } = parser;
  const columns = [...plan.selection.keys()].map((column, slot): [number, Column] => {
    const values = targets[slot].subarray(0, count);
    return [
      column,
      values instanceof Int32Array ? { codes: values, labels: labels.get(column)?.labels ?? [] } : values,
    ];
  });
  return { count, columns: new Map(columns), hiddenRows };
}

/** Parses one piece into `targets`. Returns undefined if the piece ends inside quotes, and so was cut in the wrong place. */
export const parsePiece = task(
  import.meta.url,
  'parsePiece',
  (version: FileVersion, { start, end, line }: TextPiece, plan: RowPlan, room: number, targets: Targets) => {
    const { text } = rowKernel();
    let { length } = readStored(version, start, end - start, text);
    if (text[length - 1] !== LF) text[length++] = LF;
    const parser = new RowParser(plan, line);
    const taken = parser.parse(length, room, () => targets);
    if (taken < length && parser.count < room) return undefined;
    return {
      count: parser.count,
      hiddenRows: parser.hiddenRows,
      labels: new Map([...parser.labels].map(([column, { labels }]) => [column, labels])),
    };
  },
  'read',
);

/** Parses pieces on all cores and joins them. Returns undefined if the rows must be read in order after all. */
export async function readPieces(
  file: InputFile,
  pieces: readonly TextPiece[],
  plan: RowPlan,
  signal?: AbortSignal,
): Promise<ParsedRows | undefined> {
  const { version } = file;
  if (!version || pieces.length === 0 || pieces.some(({ start, end }) => end - start > MOST_PIECE_BYTES))
    return undefined;
  // In a table, a line that starts with # may be a row.
  const rooms = pieces.map(({ lines, filled }) => (plan.count === undefined ? lines : filled));
  requireRowCount(sum(pieces.map(({ filled }) => filled)));
  const targets = allocateTargets(plan, sum(rooms), true);
  const stop = new AbortController();
  const either = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  let next = 0;
  const jobs = pieces.map((piece, i) => {
    const first = next;
    const end = first + rooms[i];
    next = end;
    const parsing = onWorker(
      parsePiece,
      [version, piece, plan, rooms[i], targets.map((target) => target.subarray(first, end))],
      either,
    );
    return { first, parsing: awaitedLater(parsing.finally(() => file.countRead(piece.end - piece.start))) };
  });
  const parts: (Span & { labels: Map<number, string[]> })[] = [];
  let count = 0;
  let hiddenRows = 0;
  try {
    for (const { first, parsing } of jobs) {
      const part = await parsing;
      if (!part) return undefined;
      if (first > count) for (const target of targets) target.copyWithin(count, first, first + part.count);
      parts.push({ first: count, end: count + part.count, labels: part.labels });
      count += part.count;
      hiddenRows += part.hiddenRows;
    }
  } finally {
    stop.abort();
  }
  if (count !== (plan.count ?? count)) return undefined;
  const columns = [...plan.selection.keys()].map(async (column, slot): Promise<[number, Column]> => {
    const values = targets[slot].subarray(0, count);
    return [
      column,
      values instanceof Int32Array
        ? await joinLabels(
            values,
            parts.map((part) => ({ ...part, labels: part.labels.get(column) ?? [] })),
          )
        : values,
    ];
  });
  return { count, columns: new Map(await Promise.all(columns)), hiddenRows };
}

/** Reads all the rows of `body`, on all cores if it runs to the end of a large file. */
export async function readTable(
  file: InputFile,
  body: Stretch,
  plan: RowPlan,
  options: ReadOptions,
): Promise<ParsedRows> {
  const index = body.end === undefined ? LineIndex.of(file, options) : undefined;
  const pieces = await index?.cut(new ByteReader(file, body), Infinity);
  return (
    (pieces && (await readPieces(file, pieces, plan, options.signal))) ??
    readRows(new ByteReader(file, body), plan, options.signal)
  );
}
