/** Zip archives, a member at a time. yauzl reads their directory, which states each member's size before it is unpacked. */
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type Options, type ZipFile } from 'yauzl';
import { inputError, messageOf } from '../core/errors.js';
import type { InputFile } from './input-file.js';

const STEP_BYTES = 2 ** 18;

export interface ZipMember {
  readonly name: string;
  /** The member's size in bytes, once unpacked. */
  readonly size: number;
  readonly unpack: () => AsyncGenerator<Buffer>;
}

class FileReader extends yauzl.RandomAccessReader {
  constructor(private readonly file: InputFile) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const { file } = this;
    async function* chunks() {
      for (
        let at = start, chunk;
        (chunk = await file.read(at, Math.min(STEP_BYTES, end - at))).length > 0;
        at += chunk.length
      )
        yield chunk;
    }
    return Readable.from(chunks());
  }
}

const damaged = (error: unknown) => inputError(`its zip data is damaged or cut short (${messageOf(error)})`);

async function* unpack(archive: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw inputError('it is a zip archive with a password: unpack it with unzip FILE');
  let sum = 0;
  try {
    const stream = await promisify<Entry, Readable>(archive.openReadStream.bind(archive))(entry);
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      sum = crc32(chunk, sum);
      yield chunk;
    }
  } catch (error) {
    throw damaged(error);
  }
  if (sum !== entry.crc32) throw damaged(`the checksum of ${entry.fileName} is wrong`);
}

export async function listMembers(file: InputFile): Promise<ZipMember[]> {
  try {
    const open = promisify<FileReader, number, Options, ZipFile>(yauzl.fromRandomAccessReader);
    const archive = await open(new FileReader(file), file.size, { autoClose: false });
    const members: ZipMember[] = [];
    archive.on('entry', (entry: Entry) =>
      members.push({ name: entry.fileName, size: entry.uncompressedSize, unpack: () => unpack(archive, entry) }),
    );
    await once(archive, 'end');
    return members;
  } catch (error) {
    throw damaged(error);
  }
}
