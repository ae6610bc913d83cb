/** What `render bench --json` writes. Fields may be added; changing or removing one needs a new version. */
import type { AdapterInfo } from '../core/adapter.js';

export interface BenchResult {
  readonly name: string;
  /** The median of the repeats, and the span of their middle half. */
  readonly ms: number;
  readonly spread: number;
  readonly samples: readonly number[];
  /** On a software driver, the time as a multiple of that of some fixed work beside it. */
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
  /** 0.25 is a quarter slower than the baseline. */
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
  /** No result was wrong, and none has slowed. */
  readonly passed: boolean;
  /** Benchmarks whose results were wrong, and that so have no time. */
  readonly problems: readonly string[];
  /** With a baseline: each result that it has too. */
  readonly changes?: readonly Change[];
}
