import type { AdapterInfo } from '../core/adapter.js';
import { messageOf, systemError, type FlurryError } from '../core/errors.js';
import { describeAdapter, findAnyAdapter, findNamedAdapter, type FoundAdapter } from './adapters.js';
import { Resident } from './resident.js';
import { restDuring } from './rest.js';
import { Spares } from './spares.js';
import { Uploader } from './uploader.js';

/** The limits that plans depend on. None of them changes a pixel. */
export interface Limits {
  readonly bindingBytes: number;
  readonly workgroupBytes: number;
}

const WANTED_LIMITS = ['maxStorageBufferBindingSize', 'maxBufferSize', 'maxComputeWorkgroupStorageSize'] as const;
const WANTED_FEATURES = ['timestamp-query', 'subgroups'] as const;

export interface OpenOptions {
  /** Ask for no limit or feature beyond WebGPU's defaults. */
  readonly baseline?: boolean;
  /** The adapter's number in the doctor's list, or part of its name. */
  readonly adapter?: string;
  /** Whether to open the device with the guards that a user's WGSL needs, which saves opening a second one for it. */
  readonly isGuarded?: boolean;
}

/** A device, what it offers, and the first thing that went wrong on it. */
export class Gpu {
  /** Tests lower these limits to force work into more parts. */
  limits: Limits;
  readonly memory = { bytes: 0, peakBytes: 0, uploadedBytes: 0 };
  readonly resident = new Resident();
  readonly uploader: Uploader;
  readonly spares: Spares;
  private failure: FlurryError | undefined;
  private sibling: Promise<Gpu> | undefined;

  private constructor(
    readonly device: GPUDevice,
    readonly info: AdapterInfo,
    /** The adapter that the device was opened on. A borrowed device has none, and is not ours to destroy. */
    private readonly origin?: FoundAdapter,
  ) {
    this.limits = {
      bindingBytes: Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize),
      workgroupBytes: device.limits.maxComputeWorkgroupStorageSize,
    };
    this.uploader = new Uploader(device);
    this.spares = new Spares(device);
    device.addEventListener('uncapturederror', this.onError);
    void device.lost.then(({ message }) => (this.failure ??= systemError(`the GPU device was lost: ${message}`)));
  }

  static async open(found: FoundAdapter, { baseline = false }: OpenOptions = {}): Promise<Gpu> {
    const { adapter, info } = found;
    const everything = {
      requiredFeatures: WANTED_FEATURES.filter((feature) => adapter.features.has(feature)),
      requiredLimits: Object.fromEntries(WANTED_LIMITS.map((limit) => [limit, adapter.limits[limit]])),
    };
    try {
      return new Gpu(await adapter.requestDevice(baseline ? {} : everything), info, found);
    } catch (error) {
      throw systemError(`cannot open ${info.name}: ${messageOf(error)}`, error);
    }
  }

  static async openAny(options?: OpenOptions): Promise<Gpu> {
    const found = await (options?.adapter === undefined
      ? findAnyAdapter(options?.isGuarded)
      : findNamedAdapter(options.adapter));
    if (!found) throw systemError('no GPU or software driver was found; `render doctor` says how to get one');
    return Gpu.open(found, options);
  }

  static borrow(device: GPUDevice): Gpu {
    return new Gpu(device, describeAdapter(device.adapterInfo));
  }

  /**
   * Returns a device on this adapter that keeps indices in bounds and zeroes workgroup memory, as a user's WGSL may
   * expect.
   */
  guarded(): Promise<Gpu> {
    const find = this.origin?.findGuarded;
    if (!find) return Promise.resolve(this);
    return (this.sibling ??= find().then((found) => {
      if (!found) throw systemError(`cannot open ${this.info.name} a second time`);
      return Gpu.open(found);
    }));
  }

  /** WebGPU reports faults out of band and carries on with zeros, so every result passes through here. */
  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }

  /** Waits for GPU work, preferring the fault that caused a failure to its symptom. */
  async settle<T>(work: Promise<T>): Promise<T> {
    const result = await (this.info.software ? restDuring(work) : work).catch((error: unknown) => {
      this.throwIfFailed();
      throw systemError(`the GPU failed: ${messageOf(error)}`, error);
    });
    this.throwIfFailed();
    return result;
  }

  async idle(): Promise<void> {
    await this.settle(this.device.queue.onSubmittedWorkDone());
  }

  dispose(): void {
    this.sibling?.then((sibling) => sibling.dispose()).catch(() => undefined);
    this.resident.close();
    this.uploader.dispose();
    this.spares.close();
    this.device.removeEventListener('uncapturederror', this.onError);
    if (this.origin) this.device.destroy();
  }

  private readonly onError = (event: GPUUncapturedErrorEvent): void => {
    event.preventDefault();
    const message = event.error.message.trim();
    const isMemory = /out.?of.?(\w+.)?memory|failed to allocate/i.test(message + event.error.constructor.name);
    this.failure ??= systemError(
      isMemory
        ? `the GPU ran out of memory with ${Math.round(this.memory.bytes / 1e6)} MB asked for: ${message.split('\n')[0]}`
        : `the GPU failed: ${message}`,
    );
  };
}
