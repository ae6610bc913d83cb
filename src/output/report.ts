/** The format of report.json. Fields may be added; changing or removing one needs a new version and a migration. */
import type { Counted, PhotonResults } from '../compute/photons/results.js';
import type { AdapterInfo } from '../core/adapter.js';
import type { Comparison } from '../core/compare.js';
import { cpuName, peakMemory, usableCores } from '../core/host.js';
import { quantile, sum } from '../core/math.js';
import { packageVersion } from '../core/package.js';
import type { MeshMeasures, NamedMesh } from '../data/mesh.js';
import type { Fingerprint } from '../formats/file-version.js';
import type { Backend } from '../gpu/backend.js';
import type { PickedParticle } from '../render/pick.js';

export interface StageSummary {
  readonly median: number;
  readonly p95: number;
  readonly total: number;
}

export interface CheckFailure extends Comparison {
  readonly frame: number;
  readonly problem: string;
  /** The paths of the expected, actual and difference pictures. Only the first few failures have them. */
  readonly pictures: readonly string[];
  readonly particles?: readonly PickedParticle[];
}

export interface Report {
  readonly version: 1;
  readonly flurry: string;
  readonly scene: string;
  readonly seed?: number;
  readonly renderer: 'gpu' | 'cpu';
  readonly adapter: AdapterInfo;
  /** The processor, and the cores that the process may use. */
  readonly host?: { cpu: string; cores: number };
  readonly width: number;
  readonly height: number;
  readonly start: number;
  readonly frames: number;
  /** The step from one frame's number to the next. It is 1 where a report has none. */
  readonly stride?: number;
  /** The number of frames that an earlier run had made. */
  readonly resumed?: number;
  /** The digest that the stamps of the run's frames start with. */
  readonly run?: string;
  /** The shard's place, and digests that all shards of one run have in common. The first release wrote no `input`. */
  readonly shard?: { index: number; count: number; settings: string; input?: Fingerprint };
  /** The number of shards, in a merged report. */
  readonly shards?: number;
  /**
   * Times in ms. `startup` runs from the start of the process to the first finished frame. The `overlapping` stages go
   * on while later frames are drawn, so the stages' totals can add up to more than `total`.
   */
  readonly timing: { startup: number; total: number; stages: Record<string, StageSummary>; overlapping?: string[] };
  readonly memory: { hostPeakBytes: number };
  /** The choices that the picture was drawn with, in words. */
  readonly choices?: Readonly<Record<string, string>>;
  readonly warnings?: readonly string[];
  /** The counts in each frame that was read, by the name of the analysis, such as `structure`. */
  readonly analyses?: Readonly<Record<string, readonly { frame: number; counts: Readonly<Record<string, number>> }[]>>;
  /** The measures of the first frame's isosurfaces. */
  readonly mesh?: MeshMeasures & {
    readonly iso: number;
    readonly parts?: readonly (MeshMeasures & Pick<NamedMesh, 'name' | 'value'>)[];
  };
  readonly photons?: PhotonResults;
  /** The likelihood of each event of --observed, under the run's distributions. */
  readonly likelihoods?: readonly { readonly event: number; readonly logLikelihood: number }[];
  /** @internal The whole numbers behind `photons`, which `render merge` adds up. */
  readonly counts?: Counted;
  readonly check?: {
    passed: boolean;
    maxError: number;
    tolerance: number;
    /** The method by which each stage was compared. Where that differs between frames, it is the first frame's. */
    stages?: Record<string, string>;
    failures: CheckFailure[];
    /** The result for photons, whose tallies are compared with those of `photons` photons of the reference. */
    statistical?: { photons: number; problems: string[] };
  };
}

export class StageLog {
  private readonly samples = new Map<string, number[]>();

  add(times: Readonly<Record<string, number>>): void {
    for (const [stage, ms] of Object.entries(times)) {
      const samples = this.samples.get(stage);
      if (samples) samples.push(ms);
      else this.samples.set(stage, [ms]);
    }
  }

  summarize(): Record<string, StageSummary> {
    const summary = (ms: number[]) => ({ median: quantile(ms, 0.5), p95: quantile(ms, 0.95), total: sum(ms) });
    return Object.fromEntries([...this.samples].map(([stage, ms]) => [stage, summary(ms)]));
  }
}

/** Returns the fields that every report has, with the times and memory so far. */
export function baseReport(
  { kind, adapter }: Pick<Backend, 'kind' | 'adapter'>,
  scene: string,
  log: StageLog,
  startup = performance.now(),
): Report {
  const stages = log.summarize();
  // The CPU renderer's frames are compressed on other threads.
  const overlapping = [...(kind === 'cpu' ? ['encode'] : []), 'write'].filter((stage) => stage in stages);
  return {
    version: 1,
    flurry: packageVersion(),
    scene,
    renderer: kind,
    adapter,
    host: { cpu: cpuName(), cores: usableCores() },
    width: 0,
    height: 0,
    start: 0,
    frames: 0,
    timing: { startup, total: performance.now(), stages, overlapping },
    memory: { hostPeakBytes: peakMemory() },
  };
}

/** Names what did the work, for a sentence. `softwareNote` follows the name of a software driver. */
export function deviceName(kind: Backend['kind'], { name, software }: AdapterInfo, softwareNote = ''): string {
  if (kind === 'cpu') return 'the CPU';
  return software ? name + softwareNote : name;
}

export function stageMedians(stages: Record<string, StageSummary>): Record<string, number> {
  return Object.fromEntries(Object.entries(stages).map(([stage, { median }]) => [stage, median]));
}
