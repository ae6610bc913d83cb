/** What `render bench --json` writes. Fields may be added; changing or removing one needs a new version. */
import type { AdapterInfo } from '../core/adapter.js';

export interface BenchResult {
  readonly name: string;
  /** The median of the repeats, and the span of their middle half. */
  readonly ms: number;
  readonly spread: number;
  readonly samples: readonly number[];
  /** The time as a multiple of that of some fixed work beside it. It is measured only on a software driver. */
  readonly relative?: number;
  readonly size?: string;
  readonly maxError?: number;
  readonly stages?: Readonly<Record<string, number>>;
  readonly peers?: Readonly<Record<string, number>>;
  readonly fileBytes?: { readonly ours: number; readonly pngjs?: number };
  readonly gpuPeakBytes: number;
  readonly hostPeakBytes: number;
  /** The time to move the least bytes that the work needs, at the card's copy bandwidth. */
  readonly floorMs?: number;
  /** The faster CUDA program's quoted time, on an H100 only. */
  readonly cudaMs?: number;
}

export interface Change {
  readonly name: string;
  readonly baselineMs: number;
  /** The added time as a share of the baseline's: 0.25 is a quarter slower. */
  readonly slowdown: number;
  readonly passed: boolean;
}

export interface BenchReport {
  readonly version: 1;
  readonly flurry: string;
  readonly adapter: AdapterInfo;
  readonly host: { readonly cpu: string; readonly cores: number };
  readonly copyBytesPerSecond: number;
  readonly results: readonly BenchResult[];
  /** Whether every result was right, and none has slowed beyond the limit. */
  readonly passed: boolean;
  /** A message for each benchmark whose result was wrong. Such a benchmark has no time. */
  readonly problems: readonly string[];
  /** The change in each benchmark that the baseline has too, if a baseline was given. */
  readonly changes?: readonly Change[];
}
