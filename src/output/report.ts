/** report.json. Fields may be added; changing or removing one needs a new version and a migration. */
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
  /** Expected, actual and difference, for the first few failures. */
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
  /** From one frame to the next. A report without it has 1. */
  readonly stride?: number;
  /** The number of frames that an earlier run had made. */
  readonly resumed?: number;
  /** What the stamps of its frames start with. */
  readonly run?: string;
  /** Digests that all shards of one run have in common. Those of the first release have only `settings`. */
  readonly shard?: { index: number; count: number; settings: string; input?: Fingerprint };
  /** In a merged report. */
  readonly shards?: number;
  /**
   * Milliseconds. `startup` runs from the start of the process to the first finished frame. The `overlapping` stages go
   * on while later frames are drawn, so the stages' totals can add up to more than `total`.
   */
  readonly timing: { startup: number; total: number; stages: Record<string, StageSummary>; overlapping?: string[] };
  readonly memory: { hostPeakBytes: number };
  /** For a user's particles: how they were drawn, and what was wrong with them. */
  readonly choices?: Readonly<Record<string, string>>;
  readonly warnings?: readonly string[];
  /** For each analysis that counts, such as `structure`, its counts in each frame that was read. */
  readonly analyses?: Readonly<Record<string, readonly { frame: number; counts: Readonly<Record<string, number>> }[]>>;
  /** The first frame's. */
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
    /** By stage, what was compared and with what. Where that differs between frames, it is the first frame's. */
    stages?: Record<string, string>;
    failures: CheckFailure[];
    /** For photons, which are compared with so many of the reference's, and not pixel by pixel. */
    statistical?: { photons: number; problems: string[] };
  };
}

export class StageLog {
  private readonly samples = new Map<string, number[]>();

  add(times: Readonly<Record<string, number>>): void {
    for (const [stage, ms] of Object.entries(times)) {
      if (!this.samples.get(stage)?.push(ms)) this.samples.set(stage, [ms]);
    }
  }

  summarize(): Record<string, StageSummary> {
    const summary = (ms: number[]) => ({ median: quantile(ms, 0.5), p95: quantile(ms, 0.95), total: sum(ms) });
    return Object.fromEntries([...this.samples].map(([stage, ms]) => [stage, summary(ms)]));
  }
}

/** What every report has, up to now. */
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
    ...{ width: 0, height: 0, start: 0, frames: 0 },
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
