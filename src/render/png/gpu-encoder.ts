import { ceilDiv, nextPowerOfTwo, roundUp, spans } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, CommandQueue } from '../../gpu/commands.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import { Scan } from '../../gpu/primitives/scan.js';
import { stripRows, type RenderTarget } from '../../gpu/target.js';
import { bigEndian, pngFile } from './container.js';
import {
  ADLER_MODULUS,
  HEADER_BITS,
  MAX_CODE_BITS,
  OUTPUT,
  PNG_LAYOUT,
  PngJob,
  SEGMENT_PIXELS,
  SYMBOLS,
} from './layout.js';
import { joinFile } from './spare-files.js';

const KERNELS = ['count', 'codes', 'measure', 'pack'] as const;
type Kernels = Record<(typeof KERNELS)[number], Kernel>;

const STREAM_OFFSET = 4 * OUTPUT.OUTPUT_STREAM;
const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);
/** After three zero bits, this completes an empty stored block, which ends a strip on a byte boundary. */
const STORED_BLOCK_TAIL = Uint8Array.of(0, 0, 0xff, 0xff);
const EMPTY_FINAL_BLOCK = Uint8Array.of(0x03, 0);

interface Strip {
  readonly rows: number;
  readonly pixels: GPUBufferBinding;
}

/** One strip's output buffer, and the dispatches that fill it. Each frame in flight has a set of its own. */
interface StripJob {
  readonly filteredBytes: number;
  readonly output: GPUBuffer;
  readonly dispatches: Dispatch[];
  /** The memory that the output is read into. It is kept from frame to frame, since new memory is slow to fill. */
  received?: Uint8Array;
}

/** Compresses a target where it lies. The host reads back only the deflate stream and adds the chunks. */
export class GpuPngEncoder {
  private readonly buffers: Buffers;
  private readonly scratch: Record<'histogram' | 'codes' | 'segment_bits', GPUBuffer>;
  private readonly idleJobs: StripJob[][] = [];
  /** How much of each strip to read with its frame, judged by the frame before. The rest, if any, takes a second trip. */
  private readonly expectedBytes: number[];
  /** The picture's strips, each of which is one deflate block. */
  private readonly strips: readonly Strip[];

  private constructor(
    private readonly queue: CommandQueue,
    private readonly target: RenderTarget,
    private readonly hasAlpha: boolean,
    private readonly kernels: Kernels,
    private readonly scan: Scan,
  ) {
    this.buffers = new Buffers(queue.gpu, 'png');
    const rowBytes = 4 * target.width;
    this.strips = target.bands.flatMap(({ rows, pixels: buffer }) =>
      spans(rows, stripRows(target)).map(({ first, count }) => ({
        rows: count,
        pixels: { buffer, offset: first * rowBytes },
      })),
    );
    this.scratch = {
      histogram: this.buffers.create('histogram', 4 * SYMBOLS),
      codes: this.buffers.create('codes', 4 * SYMBOLS),
      segment_bits: this.buffers.create(
        'segment bits',
        4 * ceilDiv(target.width, SEGMENT_PIXELS) * this.strips[0].rows,
      ),
    };
    this.expectedBytes = this.strips.map(() => 2 ** 16);
  }

  static async create(queue: CommandQueue, target: RenderTarget, hasAlpha: boolean): Promise<GpuPngEncoder> {
    const compile = (name: string) =>
      Kernel.compile(queue.gpu, { source: `render/png/${name}.wgsl`, includes: { layout: PNG_LAYOUT } });
    const [scan, count, codes, measure, pack] = await Promise.all([Scan.create(queue.gpu), ...KERNELS.map(compile)]);
    return new GpuPngEncoder(queue, target, hasAlpha, { count, codes, measure, pack }, scan);
  }

  /** Records the encoding. Call the result, once, when the batch has completed. `isLent` puts the file in spare memory. */
  record(batch: Batch, isLent = false): () => Promise<Uint8Array> {
    const jobs = this.idleJobs.pop() ?? this.strips.map((strip) => this.prepare(strip));
    for (const { output } of jobs) batch.clear(output);
    for (const { dispatches } of jobs) batch.run(dispatches);
    const heads = jobs.map((job, i) => {
      job.received ??= new Uint8Array(job.output.size);
      return batch.download(job.output, job.received.subarray(0, this.expectedBytes[i]));
    });
    return async () => {
      const file = pngFile(this.target, this.hasAlpha, await this.assemble(jobs, heads), isLent ? joinFile : undefined);
      this.idleJobs.push(jobs);
      return file;
    };
  }

  dispose(): void {
    this.buffers.dispose();
  }

  private prepare({ rows, pixels }: Strip): StripJob {
    const { buffers, kernels } = this;
    const { width } = this.target;
    const channels = this.hasAlpha ? 4 : 3;
    const segmentsPerRow = ceilDiv(width, SEGMENT_PIXELS);
    const segments = segmentsPerRow * rows;
    const filteredBytes = rows * (1 + width * channels);
    // The output has room for the longest code on every byte, so noise fits too.
    const output = buffers.create(
      'output',
      STREAM_OFFSET + 8 + (HEADER_BITS + MAX_CODE_BITS * (filteredBytes + 1)) / 8,
    );
    const job = buffers.uniform(
      'job',
      PngJob.pack({ width, rows, channels, segments_per_row: segmentsPerRow, segments }),
    );
    const bindings = { ...this.scratch, job, pixels, output };
    const workgroups = ceilDiv(segments, THREADS);
    const dispatches = [
      kernels.count.dispatch('encode', workgroups, bindings),
      kernels.codes.dispatch('encode', 1, bindings),
      kernels.measure.dispatch('encode', workgroups, bindings),
      ...this.scan.prepare('encode', buffers, bindings.segment_bits, segments),
      kernels.pack.dispatch('encode', workgroups, bindings),
    ];
    return { filteredBytes, output, dispatches };
  }

  private async assemble(jobs: StripJob[], heads: Uint8Array[]): Promise<Uint8Array[]> {
    const stream: Uint8Array[] = [ZLIB_HEADER];
    let adlerLow = 1;
    let adlerHigh = 0;
    for (const [i, { filteredBytes, output }] of jobs.entries()) {
      const head = heads[i];
      const totals = new Uint32Array(head.buffer, 0, OUTPUT.OUTPUT_STREAM);
      const end = STREAM_OFFSET + ceilDiv(totals[OUTPUT.OUTPUT_BITS] + 3, 8);
      this.expectedBytes[i] = roundUp(1.05 * end, nextPowerOfTwo(Math.max(4096, end / 32)));
      stream.push(head.subarray(STREAM_OFFSET, end));
      if (end > head.length) {
        const rest = await this.queue.read(output, roundUp(end, 4) - head.length, head.length);
        stream.push(rest.subarray(0, end - head.length));
      }
      stream.push(STORED_BLOCK_TAIL);
      adlerHigh = (adlerHigh + filteredBytes * adlerLow + totals[OUTPUT.OUTPUT_ADLER + 1]) % ADLER_MODULUS;
      adlerLow = (adlerLow + totals[OUTPUT.OUTPUT_ADLER]) % ADLER_MODULUS;
    }
    stream.push(EMPTY_FINAL_BLOCK, bigEndian(adlerHigh * 65536 + adlerLow));
    return stream;
  }
}
