import type { Image, Size } from '../core/image.js';
import { spans } from '../core/math.js';
import { Buffers } from './buffers.js';
import type { Batch } from './commands.js';
import type { Gpu } from './device.js';

/** Bands start on multiples of this many rows and are sized as if as wide, so no tile straddles two. */
const BAND_ALIGNMENT = 32;

/** Kernels may keep up to this much per pixel of a band in one binding. */
const SCRATCH_BYTES_PER_PIXEL = 16;

const LEAST_BAND_PIXELS = 2 ** 23;
/** This limit keeps a band's scratch to 512 MiB. */
const MAX_BAND_PIXELS = 2 ** 25;

/**
 * The rows that the smallest binding holds. Every adapter's bands are whole numbers of such strips, so work that is
 * done strip by strip is the same on all. An even multiple of the alignment starts each on a binding's boundary.
 */
export function stripRows({ width, height }: Size): number {
  const rows = rowsWithin(LEAST_BAND_PIXELS, width);
  return rows >= height ? rows : rows - (rows % (2 * BAND_ALIGNMENT));
}

function rowsWithin(pixels: number, width: number): number {
  return Math.max(1, Math.floor(pixels / (Math.ceil(width / BAND_ALIGNMENT) * BAND_ALIGNMENT ** 2))) * BAND_ALIGNMENT;
}

export interface Band {
  readonly top: number;
  readonly rows: number;
  /** One RGBA word for each pixel, or four floats of premultiplied RGBA where passes are stacked. */
  readonly pixels: GPUBuffer;
}

/** What passes draw into: a picture on the GPU, in as many bands of rows as the device's limits require. The first is the tallest. */
export class RenderTarget implements Size {
  readonly width: number;
  readonly height: number;
  readonly bands: readonly Band[];
  private readonly buffers: Buffers;

  constructor(
    gpu: Gpu,
    { width, height }: Size,
    readonly isStacked = false,
  ) {
    this.width = width;
    this.height = height;
    this.buffers = new Buffers(gpu, 'target');
    const bandPixels = Math.min(MAX_BAND_PIXELS, gpu.limits.bindingBytes / SCRATCH_BYTES_PER_PIXEL);
    const most = rowsWithin(bandPixels, width);
    const strip = stripRows({ width, height });
    const bandRows = most >= height || most < strip ? most : most - (most % strip);
    this.bands = spans(height, bandRows).map(({ first, count }) => ({
      top: first,
      rows: count,
      pixels: this.buffers.create('pixels', (isStacked ? 16 : 4) * width * count),
    }));
  }

  /** The image is filled once the batch has completed. */
  download(batch: Batch): Image {
    const { width, height } = this;
    const pixels = new Uint8Array(4 * width * height);
    for (const band of this.bands) {
      batch.download(band.pixels, pixels.subarray(4 * width * band.top, 4 * width * (band.top + band.rows)));
    }
    return { width, height, pixels };
  }

  dispose(): void {
    this.buffers.dispose();
  }
}
