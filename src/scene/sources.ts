/** The inputs of one scene. Each is opened once, however many layers and panels draw from it. */
import { mentionsAnalysis, namesAnalysis } from '../compute/analyses/list.js';
import type { TableData } from '../data/arrays.js';
import { wordsIn } from '../data/expression/words.js';
import type { Trajectory } from '../data/trajectory.js';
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
    const peers = this.timelinePeers(options);
    return this.once(['rows', { input }, rows, most, peers], async () => {
      const [{ applyRowOptions }, whole] = await Promise.all([
        import('./rows/select.js'),
        this.sharedTable(options, most),
      ]);
      return applyRowOptions(whole, {
        ...rows,
        signal: this.hooks.signal,
        backend: () => this.backend(),
        peers: () => this.tablesOf(peers),
      });
    });
  }

  /**
   * Opens the tables of some layers. A layer that has no table, or fails to open, is left out, since it reports that
   * itself.
   */
  async tablesOf(layers: readonly Keys[]): Promise<Trajectory[]> {
    const results = await Promise.allSettled(layers.map((keys) => this.table(keys)));
    return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  }

  /**
   * Returns the keys that choose the rows of every layer that a column splits into frames, if this layer is one of
   * several such.
   */
  timelinePeers({ frameBy }: Keys): Keys[] {
    const peers = frameBy === undefined ? [] : this.layers.filter((keys) => keys.frameBy !== undefined);
    return peers.length > 1 ? peers.map((keys) => ({ ...pickOptions(TABLE_KEYS, keys), input: keys.input })) : [];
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

  private async sharedTable(options: ParticleOptions, mostRows?: number): Promise<Trajectory> {
    const whole = await this.wholeTable(options, mostRows);
    if (!namesFiles(options.input) || !(this.layers.length > 1 || this.hasFacets || this.isLasting)) return whole;
    return this.once(['shared', { input: whole }], async () =>
      (await import('./particles/shared-table.js')).sharedTable(whole, () => this.layers),
    );
  }
}
