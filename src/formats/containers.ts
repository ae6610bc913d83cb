/** Unpacks Zstandard, a zip archive, a workbook or text in another encoding into a scratch file. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { FlurryError, inputError, messageOf } from '../core/errors.js';
import { pause } from '../core/pace.js';
import { quoted } from '../core/words.js';
import { writeError } from './file-errors.js';
import { scratchFile } from './files.js';
import { WORKSHEET, type ReadingChoices } from './format.js';
import type { InputFile } from './input-file.js';
import { listMembers, type ZipMember } from './zip.js';

/** Real tables shrink to a third or a tenth. Past this many bytes, a far higher ratio is a bomb. */
const BOMB = { bytes: 2 ** 26, ratio: 200 };
/** A few bytes of Zstandard can stand for megabytes, so its steps are small. */
const STEP_BYTES = { packed: 2 ** 12, plain: 2 ** 20 };

type Chunks = AsyncIterable<Uint8Array | string>;

async function* chunksOf(file: InputFile, step: number): AsyncGenerator<Buffer> {
  for (let offset = 0, block; (block = await file.read(offset, STEP_BYTES.plain)).length > 0; offset += block.length) {
    await pause();
    for (let at = 0; at < block.length; at += step) yield block.subarray(at, at + step);
  }
}

async function intoScratch(file: InputFile, chunks: Chunks, innerName: string): Promise<InputFile> {
  async function* withinLimit() {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > Math.max(BOMB.bytes, BOMB.ratio * file.size))
        throw inputError(`it unpacks to over ${BOMB.ratio} times its size; if that is intended, unpack it first`);
      yield chunk;
    }
  }
  const path = scratchFile();
  await pipeline(withinLimit, createWriteStream(path, { flags: 'wx', mode: 0o600 })).catch((error: unknown) => {
    throw 'syscall' in Object(error) ? writeError(path, error) : error;
  });
  return file.unpackedAs(path, innerName);
}

async function* fromZstd(file: InputFile): Chunks {
  const ready: Uint8Array[] = [];
  const stream = new (await import('fzstd')).Decompress((chunk) => ready.push(chunk));
  try {
    for await (const chunk of chunksOf(file, STEP_BYTES.packed)) {
      stream.push(chunk);
      yield* ready.splice(0);
    }
    stream.push(new Uint8Array(0), true);
    yield* ready;
  } catch (error) {
    throw error instanceof FlurryError
      ? error
      : inputError(`its Zstandard data is damaged or cut short (${messageOf(error)})`);
  }
}

function decoderFor(encoding: string, head: Buffer): InstanceType<typeof TextDecoder> {
  // The name utf-16 leaves the order of the bytes to the file's mark.
  const label = /^utf-?16$/i.test(encoding) ? (head[0] === 0xfe ? 'utf-16be' : 'utf-16le') : encoding;
  try {
    return new TextDecoder(label);
  } catch {
    throw inputError(
      `there is no encoding ${quoted(encoding)}: some are windows-1252, iso-8859-2, shift_jis, gbk and utf-16`,
    );
  }
}

async function* inUtf8(file: InputFile, encoding: string): Chunks {
  const decoder = decoderFor(encoding, await file.read(0, 2));
  for await (const chunk of chunksOf(file, STEP_BYTES.plain)) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** Returns the part that `wanted` names, or the only part. Throws if that does not pick exactly one. */
function choosePart<Part>(parts: ReadonlyMap<string, Part>, noun: string, wanted?: string): [string, Part] {
  const plain = (name: string) => name.toLowerCase().replace(/^.*\/|\.\w+$/g, '');
  const all = [...parts];
  const found = wanted === undefined ? all : all.filter(([name]) => name === wanted || plain(name) === plain(wanted));
  if (found.length === 1) return found[0];
  const names =
    all
      .slice(0, 12)
      .map(([name]) => name)
      .join(', ') + (all.length > 12 ? ', …' : '');
  if (all.length === 0) throw inputError(`it has no ${noun} with data`);
  throw inputError(
    found.length === 0
      ? `it has no ${noun} ${quoted(wanted ?? '')}. They are: ${names}`
      : `it has ${all.length} ${noun}s, which --group chooses among: ${names}`,
  );
}

/** Yields, as a text table, the sheet that `group` names or else the first with numbers. */
async function* fromWorkbook(
  file: InputFile,
  members: readonly ZipMember[],
  group: string | undefined,
  warn: (message: string) => void,
): Chunks {
  const { linesOfSheet, readSheets } = await import('./workbook.js');
  const sheets = await readSheets(file);
  const tables = sheets
    .filter(({ rows }) => rows.some((row) => row.some((cell) => typeof cell === 'number')))
    .map(({ name }) => name);
  const [name, sheet] = choosePart(new Map(sheets.map((each) => [each.name, each])), 'sheet', group ?? tables.at(0));
  if (group === undefined && tables.length > 1)
    warn(`its sheet ${quoted(name)} was read, of ${tables.join(', ')}: --group chooses another`);
  yield* linesOfSheet(sheet, members);
}

/** Archivers and people put notes beside the data. */
const isData = ({ name }: ZipMember) => !/(^|\/)(\.|__MACOSX\/|readme|licen[cs]e)|\/$|\.(md|pdf|html?)$/i.test(name);

/** Removes one wrapping. `usedGroup` says that --group chose a part of the wrapping, and so is not meant for the file inside. */
export async function unwrap(
  file: InputFile,
  kind: 'zstd' | 'zip' | 'encoding',
  { group, encoding = 'utf-8', warn }: ReadingChoices & { warn: (message: string) => void },
): Promise<{ file: InputFile; usedGroup?: boolean }> {
  if (kind === 'zstd')
    return { file: await intoScratch(file, fromZstd(file), file.innerName.replace(/\.zstd?$/i, '')) };
  if (kind === 'encoding') return { file: await intoScratch(file, inUtf8(file, encoding), file.innerName) };
  const members = await listMembers(file);
  if (members.some(({ name }) => name === 'xl/workbook.xml')) {
    const bytes = members.reduce((total, { size }) => total + size, 0);
    if (bytes > 2 ** 29)
      throw inputError('it is over the limit of 512 MiB for a workbook, unpacked: save the sheet as CSV');
    return { file: await intoScratch(file, fromWorkbook(file, members, group, warn), WORKSHEET), usedGroup: true };
  }
  if (members.some(({ name }) => /^(mimetype|\[Content_Types]\.xml)$/.test(name)))
    throw inputError('it is an office document other than .xlsx: save the table as .xlsx or CSV');
  const data = new Map(members.filter(isData).map((member) => [member.name, member]));
  const [name, member] = choosePart(data, 'file', data.size > 1 ? group : undefined);
  return { file: await intoScratch(file, member.unpack(), name), usedGroup: data.size > 1 };
}
