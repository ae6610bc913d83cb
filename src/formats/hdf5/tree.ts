/** An HDF5 file's groups and datasets, through h5wasm, which reads from the disk only what is asked for. */
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import h5wasm, { Reference, type Dataset, type Group } from 'h5wasm/node';
import { FlurryError, inputError, messageOf } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { packageFile } from '../../core/package.js';
import { quoted } from '../../core/words.js';
import { isLabels, joinColumns, type Column } from '../../data/column.js';
import { wholeFile } from '../bytes.js';
import {
  labelsOf,
  scaleColumns,
  spellTime,
  splitRows,
  textColumn,
  together,
  vectorSources,
  type ColumnSource,
} from '../columns.js';
import { versionOf, withUnchanged } from '../file-version.js';
import { scratchFile } from '../files.js';
import type { InputFile } from '../input-file.js';
import { unpackValues } from '../molecules/netcdf.js';
import { float16, scalarReader, viewOf } from '../scalars.js';
import { fillValueIn, floatDecoder, readMessages } from './object-header.js';
import { CLASSES, kindOf, memberColumn, membersOf, type Member } from './records.js';

/** h5wasm copies what it reads through its own memory, which is small. */
const VALUES_AT_ONCE = 2 ** 22;
/** The last code of HDF5's built-in filters: deflate, shuffle, a checksum, SZIP, n-bit and scale-offset. */
const BUILT_IN_FILTERS = 6;
const N_BIT_FILTER = 5;
/** The codes of LZF, LZ4 and Zstandard, which wasm/hdf5-filters.js adds. */
const PLUGIN_FILTERS = [32000, 32004, 32015];
/** No filter shrinks real data this far. A dataset that would have to has not been written. */
const UNWRITTEN = { bytes: 2 ** 26, ratio: 20_000 };

/** The attributes by which NetCDF-4 turns stored numbers into values. */
const PACKING = ['_FillValue', 'missing_value', 'scale_factor', 'add_offset'];

let starting: Promise<void> | undefined;

async function startLibrary(): Promise<void> {
  const library = await h5wasm.ready;
  library.activate_throwing_error_handler();
  library.insert_plugin_search_path(fileURLToPath(packageFile('dist/hdf5-filters')), 0);
}

export type DatasetValues = ArrayLike<number | bigint>;

export interface DatasetInfo {
  readonly path: string;
  readonly name: string;
  readonly shape: readonly number[];
  readonly kind: ReturnType<typeof kindOf>;
  /** The names of an enumeration's values. */
  readonly names?: ReadonlyMap<number, string>;
  /** A dataset of records has members. */
  readonly members: readonly Member[];
  /** The dataset is stored as columns × rows, and `shape` is the other way round. */
  readonly isTransposed?: boolean;
}

export class Hdf5Tree {
  private constructor(
    private readonly input: InputFile,
    private readonly path: string,
  ) {}

  static async open(input: InputFile): Promise<Hdf5Tree> {
    await (starting ??= startLibrary());
    const path = input.version?.path ?? scratchFile();
    if (!input.version) await writeFile(path, new Uint8Array(await wholeFile(input)), { mode: 0o600 });
    return new Hdf5Tree(input, path);
  }

  /** Returns the names of the groups within a group. */
  groups(path: string): string[] {
    return this.members(path, (member, name) => (member instanceof h5wasm.Group ? [name] : []));
  }

  datasets(path: string): DatasetInfo[] {
    return this.members(path, (member) => (member instanceof h5wasm.Dataset ? [infoOf(member)] : []));
  }

  dataset(path: string): DatasetInfo | undefined {
    return this.with(path, (found) => (found instanceof h5wasm.Dataset ? infoOf(found) : undefined));
  }

  has(path: string): boolean {
    return this.with(path, (found) => found !== undefined);
  }

  /** Returns an attribute's values as a list, which is empty if there is no such attribute. */
  attribute(path: string, name: string): (string | number)[] {
    const value = this.with(path, (found) =>
      found && Object.hasOwn(found.attrs, name) ? found.attrs[name].json_value : [],
    );
    return [value].flat(2).flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? [item] : []));
  }

  /** Returns the path of what an attribute refers to. */
  referenced(path: string, name: string): string | undefined {
    return this.with(path, (found) => {
      const [value] = found && Object.hasOwn(found.attrs, name) ? [found.attrs[name].value].flat() : [];
      if (!(found && value instanceof Reference)) return undefined;
      // The library's types cannot tell a reference to a group from one to a region.
      return (found as unknown as { dereference(to: Reference): Group | null }).dereference(value)?.path;
    });
  }

  /** Returns the factor that turns a dataset's nanometres into ångströms, by the unit that it states. */
  angstromScale({ path }: DatasetInfo): number {
    const unit = ['unit', 'units'].flatMap((name) => this.attribute(path, name)).join();
    const match = /(\/ ?)?\b(?:nm|nanometers?)(?![a-z])([-+]?\d)?/i.exec(unit);
    return match ? 10 ** ((match[1] ? -1 : 1) * Number(match[2] || 1)) : 1;
  }

  /** Reads a dataset, within `ranges` of its first axes. Records are given as bytes, unless `kind` has been changed to `text`. */
  read({ path, shape, kind }: DatasetInfo, ...ranges: ([number, number] | [])[]): DatasetValues {
    return this.with(path, (found) => {
      const dataset = found as Dataset;
      this.requireReadable(dataset);
      const { metadata } = dataset;
      if (metadata.type === CLASSES.float && dataset.filters.some(({ id }) => id === N_BIT_FILTER)) {
        // h5wasm gives the bits as they are stored, and would take them for an ordinary float's.
        const decode = floatDecoder(this.messagesOf(dataset)) ?? Number;
        Object.defineProperty(dataset, 'metadata', { value: { ...metadata, type: CLASSES.integer, signed: false } });
        return Float64Array.from(dataset.slice(ranges) as DatasetValues, (bits) => decode(BigInt(bits)));
      }
      const isHalf = metadata.type === CLASSES.float && metadata.size === 2;
      // h5wasm has no float16, but gives the bits of what it takes for uint16.
      if (isHalf || kind === 'records') {
        const type = isHalf ? CLASSES.integer : CLASSES.opaque;
        Object.defineProperty(dataset, 'metadata', { value: { ...metadata, type, signed: false } });
      }
      const values = (shape.length === 0 ? [dataset.value] : dataset.slice(ranges)) as DatasetValues;
      return isHalf ? Float32Array.from(values as ArrayLike<number>, float16) : values;
    });
  }

  /** Returns the fill value that the writer of a dataset of whole numbers has set. */
  fillValue({ path }: DatasetInfo): number | undefined {
    return this.with(path, (found) => {
      const { signed, littleEndian, size } = (found as Dataset).metadata;
      const bytes = fillValueIn(this.messagesOf(found as Dataset));
      return (
        bytes &&
        scalarReader({ kind: signed ? 'i' : 'u', bytes: size, isLittleEndian: littleEndian })?.(viewOf(bytes), 0)
      );
    });
  }

  /** Throws if a dataset's values are not all there to be read. */
  requireWritten({ path }: DatasetInfo): void {
    this.with(path, (found) => this.requireReadable(found as Dataset));
  }

  texts(info: DatasetInfo): string[] {
    const values = this.read(info);
    if (info.kind === 'boolean') return Array.from(values, (value) => String(value !== 0));
    return values instanceof Float32Array ? Array.from(values, spellTime) : Array.from(values, String);
  }

  /** Reads the columns of a dataset of rows, or of one frame of a dataset of frames. */
  async columns(info: DatasetInfo, frame?: number): Promise<Column[]> {
    const [count, ...rest] = info.shape.slice(frame === undefined ? 0 : 1);
    const width = rest.reduce((product, length) => product * length, 1);
    const parts: Column[][] = [];
    const packing = new Map(PACKING.map((name) => [name, this.attribute(info.path, name).at(0)]));
    // An empty dataset still has its columns.
    const batches = count > 0 ? spans(count, ceilDiv(VALUES_AT_ONCE, width)) : [{ first: 0, count: 0 }];
    for (const { first, count: rows } of batches) {
      await pause();
      const span: [number, number] = [first, first + rows];
      const ranges: ([number, number] | [])[] = frame === undefined ? [span] : [[frame, frame + 1], span];
      const read = (dataset = info, at = ranges) => (rows === 0 ? [] : this.read(dataset, ...at));
      if (info.isTransposed)
        parts.push(Array.from({ length: width }, (_, i) => splitRows(read(info, [[i, i + 1], span]), 1)[0]));
      else if (info.kind === 'text') parts.push([textColumn(read())]);
      else if (info.kind === 'boolean') parts.push([labelsOf(splitRows(read(), 1)[0], ['false', 'true'])]);
      else if (info.names && width === 1)
        parts.push([textColumn(Array.from(read(), (value) => info.names?.get(Number(value))))]);
      else if (info.kind !== 'records')
        parts.push(splitRows(read(), width).map((values) => unpackValues(values, (name) => packing.get(name))));
      else {
        const bytes = read() as Uint8Array;
        const texts = info.members.some(({ slot, kind }) => !slot && kind === 'text')
          ? read({ ...info, kind: 'text' })
          : [];
        parts.push(
          info.members.map(({ slot, kind, place }) =>
            slot
              ? memberColumn(slot, kind, bytes, rows)
              : textColumn(Array.from(texts as unknown as unknown[][], (record) => record[place])),
          ),
        );
      }
    }
    return parts[0].map((_, i) => joinColumns(parts.map((part) => part[i])));
  }

  /** Returns a source for each column of a dataset, with its numbers times `scale`. */
  sources(info: DatasetInfo, name = info.name, frame?: number, scale = 1): ColumnSource[] {
    const load = together(async () =>
      (await this.columns(info, frame)).map((column) => (isLabels(column) ? column : scaleColumns([column], scale)[0])),
    );
    const width = info.shape.slice(frame === undefined ? 1 : 2).reduce((product, length) => product * length, 1);
    if (info.kind === 'number' && !(info.names && width === 1))
      return width <= 64 ? vectorSources(name, width, load) : [];
    if (info.kind === 'other' || width !== 1) return [];
    const fields = info.kind === 'records' ? info.members : [{ name, kind: 'text' } as const];
    return fields.map((field, i) => ({ name: field.name, kind: field.kind, load: async () => (await load())[i] }));
  }

  private messagesOf(dataset: Dataset): Map<number, Buffer> {
    const address = Number(Buffer.from(dataset.create_reference().ref_data).readBigUInt64LE());
    return readMessages(this.input.version ?? versionOf(this.path), address);
  }

  /** HDF5 itself gives zeros for what was never written, and for the parts of a virtual dataset that it cannot find. */
  private requireReadable({ path, filters, metadata }: Dataset): void {
    const filter = filters.find(({ id }) => id > BUILT_IN_FILTERS && !PLUGIN_FILTERS.includes(id));
    if (filter)
      throw inputError(
        `${path} is compressed with ${filter.name || `filter ${filter.id}`}, which is not read: copy its datasets with h5py and hdf5plugin, with compression='gzip'`,
      );
    const { virtual_sources: parts, shape, size } = metadata;
    const isAbsent = (name: string) =>
      name !== '.' && !name.includes('%b') && !existsSync(resolve(dirname(this.path), name));
    const absent = parts?.find(({ file_name: name }) => isAbsent(name));
    if (absent) throw inputError(`${path} lies partly in ${absent.file_name}, which is not beside it`);
    const bytes = (shape ?? []).reduce((product, length) => product * length, size);
    if (!parts && bytes > Math.max(UNWRITTEN.bytes, UNWRITTEN.ratio * this.input.size))
      throw inputError(`${path} has the shape ${shape?.join('×')}, but its values were never written`);
  }

  private members<T>(path: string, take: (member: unknown, name: string) => T[]): T[] {
    return this.with(path, (group) =>
      group instanceof h5wasm.Group
        ? group
            .keys()
            .flatMap((name) => (group.get_type(`${group.path}/${name}`) < 2 ? take(group.get(name), name) : []))
        : [],
    );
  }

  /** Runs `work` on the object at `path`. The file is open only meanwhile, so a long series holds nothing. */
  private with<T>(path: string, work: (found: Group | Dataset | undefined) => T): T {
    const open = () => {
      let file: InstanceType<typeof h5wasm.File> | undefined;
      try {
        const step = (at: unknown, name: string) =>
          at instanceof h5wasm.Group && at.keys().includes(name) ? at.get(name) : undefined;
        file = new h5wasm.File(this.path, 'r');
        const found = path.split('/').filter(Boolean).reduce(step, file);
        return work(found instanceof h5wasm.Group || found instanceof h5wasm.Dataset ? found : undefined);
      } catch (error) {
        if (error instanceof FlurryError) throw error;
        throw inputError(
          `its HDF5 structure is damaged or cut short (${[...messageOf(error).matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? messageOf(error)})`,
        );
      } finally {
        file?.close();
      }
    };
    return this.input.version ? withUnchanged(this.input.version, open) : open();
  }
}

function infoOf({ path, shape, metadata }: Dataset): DatasetInfo {
  const name = path.slice(path.lastIndexOf('/') + 1);
  const kind = kindOf(metadata);
  const named = kind === 'number' ? metadata.enum_type?.members : undefined;
  const names = named && new Map(Object.entries(named).map(([label, value]) => [value, label]));
  return { path, name, shape: shape ?? [], kind, names, members: membersOf(metadata) };
}

/** Returns the name that `wanted` matches, or the first if none is wanted. */
export function chooseGroup(names: readonly string[], wanted: string | undefined): string {
  const plain = (name: string) => name.toLowerCase().replace(/^.*\/|^x_/g, '');
  const found = wanted === undefined ? names.at(0) : names.find((name) => plain(name) === plain(wanted));
  if (found === undefined)
    throw inputError(
      wanted === undefined ? 'it has no particles' : `it has no group ${quoted(wanted)}. They are: ${names.join(', ')}`,
    );
  return found;
}

/** Returns a note that names the group that was read, and any others. */
export function groupNote(name: string, names: readonly string[]): string {
  return names.length > 1 ? `${name}, of ${names.join(', ')}, which --group chooses among` : name;
}
