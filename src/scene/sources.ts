/** The inputs of one scene. Each is opened once, however many layers and panels draw from it. */
import { mentionsAnalysis, namesAnalysis } from '../compute/analyses/list.js';
import type { TableData } from '../data/arrays.js';
import { wordsIn } from '../data/expression/words.js';
import type { FrameValue, Trajectory } from '../data/trajectory.js';
import { namesFiles, resolveInputs, type Located } from '../formats/inputs.js';
import type { FileOptions } from '../formats/trajectory.js';
import { backendOn, type Backend } from '../gpu/backend.js';
import { pickOptions, type Keys } from '../options/option.js';
import { COLUMN_OPTIONS, ROW_OPTIONS, type ParticleOptions } from '../options/particles.js';
import type { LayerGuess } from './particles/layer.js';
import type { Particles } from './particles/particles.js';
import type { RowOptions } from './rows/row-options.js';

/** The hooks that let a command work while a scene is being made. */
export interface BuildHooks extends Pick<FileOptions, 'onRead' | 'mostRows' | 'signal'> {
  /** Gives the backend that finds neighbours and meshes, which may not be open yet. The default is the CPU. */
  readonly renderer?: () => Promise<Backend>;
  /** Called before any row is read, with what a layer will probably be. */
  readonly onGuess?: (guess: LayerGuess) => void;
  /** Called for each frame that is kept, until all have been read. */
  readonly onKept?: (particles: Particles) => void;
}

export interface LayerTable {
  readonly keys: Keys;
  readonly table: Trajectory;
}

/** The frames of all the layers that a column splits. Scenes that split the same rows have the same `number`. */
interface SharedTimeline {
  readonly number: number;
  readonly values: () => Promise<readonly FrameValue[]>;
}

const MOST_KEPT = 1024;
const TABLE_KEYS = { ...COLUMN_OPTIONS, ...ROW_OPTIONS };

/**
 * Returns the analyses that a layer's keys use as columns. Colouring by density is not among them, since that is
 * computed later, from the rows that are kept.
 */
function analysesIn({
  color,
  radius,
  alpha,
  area,
  sort,
  facet,
  aggregate,
  weight,
  x,
  y,
  z,
}: ParticleOptions): string[] {
  const columns = [
    radius,
    alpha,
    area,
    sort?.replace(/:(desc|asc)$/i, ''),
    facet,
    aggregate?.split(':')[1],
    weight,
    x,
    y,
    z,
  ];
  return [/^density$/i.test(color ?? '') ? '' : color, ...columns].filter(
    (text): text is string => typeof text === 'string' && namesAnalysis(text),
  );
}

export class Sources {
  /** The keys of all the layers that will be made. Where there are several, what one reads is kept for the others. */
  layers: readonly Keys[] = [];
  /** Whether facets will make more layers of these. What is read to find the facets is then kept for them. */
  hasFacets = false;
  private readonly known = new Map<string, Promise<unknown>>();
  private readonly numbers = new WeakMap<object, number>();
  private nextNumber = 0;
  private readonly tablesByLayers = new WeakMap<readonly Keys[], Promise<LayerTable[]>>();
  private readonly timelines = new WeakMap<readonly Keys[], SharedTimeline | undefined>();
  private readonly timelineNumbers = new Map<string, number>();

  /** `isLasting` says that more scenes will be made from these sources. */
  constructor(
    readonly hooks: BuildHooks = {},
    private readonly isLasting = false,
  ) {}

  /** Returns a value as text, in which a program's own data is told apart by its identity and not by its content. */
  keyOf(value: unknown): string {
    const numberOf = (data: object) => {
      if (!this.numbers.has(data)) this.numbers.set(data, this.nextNumber++);
      return this.numbers.get(data);
    };
    const spelled = (part: unknown, name: string): unknown => {
      if (typeof part !== 'object' || part === null) return part;
      const isData = /^(input|topology|fit)$/.test(name) && !(Array.isArray(part) && typeof part[0] === 'string');
      if (isData) return numberOf(part);
      if (Array.isArray(part) || ArrayBuffer.isView(part))
        return Array.from(part as unknown[], (item) => spelled(item, ''));
      const entries = Object.entries(part).filter(([, inner]) => inner !== undefined);
      return entries.sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, inner]) => [key, spelled(inner, key)]);
    };
    return JSON.stringify(spelled(value, ''));
  }

  /** Calls `make` once for each key, and returns the same promise for an equal key. A failure is not kept. */
  once<T>(key: unknown, make: () => Promise<T>): Promise<T> {
    const text = this.keyOf(key);
    const made = (this.known.get(text) as Promise<T> | undefined) ?? make();
    this.known.delete(text);
    this.known.set(text, made);
    made.catch(() => {
      if (this.known.get(text) === made) this.known.delete(text);
    });
    return made;
  }

  /** Frees the results of one kind, but for those that were asked for last. */
  forget(kind: string, kept = MOST_KEPT): void {
    const ofKind = [...this.known.keys()].filter((key) => key.startsWith(`["${kind}"`));
    for (const key of ofKind.slice(0, Math.max(0, ofKind.length - kept))) this.known.delete(key);
  }

  backend(): Promise<Backend> {
    return this.hooks.renderer?.() ?? Promise.resolve(backendOn(undefined));
  }

  /** Lists the files that an input names. Data that a program holds has none. */
  async files(input: unknown, takesFolder = false): Promise<Located[]> {
    if (!namesFiles(input)) return [];
    // Stdin and pipes can be read only once.
    const isStream = [input].flat().some((name) => typeof name === 'string' && /^(-|\/dev\/.*|\/proc\/.*)$/.test(name));
    const files = await this.once(['files', { input }], () => resolveInputs(input, { takesFolder: true }));
    const isPlain =
      isStream ||
      takesFolder ||
      [input].flat().every((name) => typeof name !== 'string' || files.some((file) => file.name === name));
    return isPlain ? files : resolveInputs(input);
  }

  /** Returns the rows that a layer's keys select. With `mostRows`, a large table may come in parts. */
  table(options: ParticleOptions & Pick<RowOptions, 'analyses' | 'vectors'>, mostRows?: number): Promise<Trajectory> {
    const { input, where, define, color, aggregate, vectors } = options;
    const rows = {
      ...pickOptions(TABLE_KEYS, options),
      hidesUnless: wordsIn([where, define, color, aggregate]),
      analyses: [...analysesIn(options), ...(options.analyses ?? [])],
      vectors,
      order: options.frameBy === undefined ? undefined : options.order,
    };
    // An analysis needs all of a frame's rows at once.
    const isWhole = rows.analyses.length > 0 || mentionsAnalysis(wordsIn([where, define]));
    const most = isWhole ? undefined : mostRows;
    const timeline = this.timelineOf(options);
    return this.once(['rows', { input }, rows, most, timeline?.number], async () => {
      const [{ applyRowOptions }, whole] = await Promise.all([
        import('./rows/select.js'),
        this.sharedTable(options, most),
      ]);
      return applyRowOptions(whole, {
        ...rows,
        signal: this.hooks.signal,
        backend: () => this.backend(),
        timeline: timeline?.values,
      });
    });
  }

  /** Opens every layer's table. One that has none, or fails to open, is left out, since it reports that itself. */
  allTables(): Promise<LayerTable[]> {
    const { layers } = this;
    const tables = this.tablesByLayers.get(layers) ?? this.tablesOf(layers);
    this.tablesByLayers.set(layers, tables);
    return tables;
  }

  /** Returns the timeline that a layer shares with others, if a column splits it and they are split too. */
  timelineOf({ frameBy }: Keys): SharedTimeline | undefined {
    const { layers } = this;
    if (frameBy === undefined) return undefined;
    if (!this.timelines.has(layers)) this.timelines.set(layers, this.joinedTimeline());
    return this.timelines.get(layers);
  }

  /** Reads all the rows of a layer's input. */
  wholeTable(options: ParticleOptions, mostRows?: number): Promise<Trajectory> {
    const { input, concat, frameBy } = options;
    const { signal, onRead } = this.hooks;
    const reading = pickOptions(COLUMN_OPTIONS, { ...options, x: undefined, y: undefined, z: undefined });
    return this.once(['table', { input }, reading, mostRows && [mostRows, concat, frameBy]], async () => {
      signal?.throwIfAborted();
      const { wholeFiles, wholeTable } = await import('../formats/open.js');
      if (!namesFiles(input)) return wholeTable(input as TableData, { ...reading, signal });
      return wholeFiles(await this.files(input, concat), { ...reading, concat, frameBy, mostRows, signal, onRead });
    });
  }

  private async tablesOf(layers: readonly Keys[]): Promise<LayerTable[]> {
    const results = await Promise.allSettled(layers.map(async (keys) => ({ keys, table: await this.table(keys) })));
    return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }

  private joinedTimeline(): SharedTimeline | undefined {
    const split = this.layers.filter(({ frameBy }) => frameBy !== undefined) as ParticleOptions[];
    if (split.length < 2) return undefined;
    const order = split.find((keys) => keys.order !== undefined)?.order;
    const choices = split.map((keys) => this.keyOf({ ...pickOptions(TABLE_KEYS, keys), input: keys.input }));
    const key = JSON.stringify([order, ...new Set(choices)]);
    const number = this.timelineNumbers.get(key) ?? this.timelineNumbers.size;
    this.timelineNumbers.set(key, number);
    const join = async () => {
      const { joinTimelines } = await import('../data/operators/frame-by.js');
      const lists = (await this.tablesOf(split)).flatMap(({ table }) => table.frameValues?.() ?? []);
      return joinTimelines(await Promise.all(lists), order);
    };
    return { number, values: () => this.once(['timeline', number], join) };
  }

  private async sharedTable(options: ParticleOptions, mostRows?: number): Promise<Trajectory> {
    const whole = await this.wholeTable(options, mostRows);
    if (!namesFiles(options.input) || !(this.layers.length > 1 || this.hasFacets || this.isLasting)) return whole;
    return this.once(['shared', { input: whole }], async () =>
      (await import('./particles/shared-table.js')).sharedTable(whole, () => this.layers),
    );
  }
}
