import { awaitedLater, FlurryError, inputError, messageOf, systemError } from '../core/errors.js';
import { ceilDiv } from '../core/math.js';
import { wgslConstants } from '../core/struct.js';
import { timed } from '../core/timeline.js';
import type { Gpu } from './device.js';
import { COMPUTE_STAGE, MAP_MODE_READ, Usage } from './flags.js';
import { assembleShader, type Includes, type Shader, type ShaderText, type UserCode } from './shader.js';

/** Threads in a workgroup, unless a kernel has its own number: the most that WebGPU guarantees. */
export const THREADS = 256;

const MAX_WORKGROUPS_PER_ROW = 65535;
const BINDING = /^@group\(0\) @binding\((\d+)\) var<([^>]+)> (\w+)/gm;
const BINDING_TYPES: Record<string, GPUBufferBindingType> = {
  uniform: 'uniform',
  storage: 'read-only-storage',
  'storage, read_write': 'storage',
};

export type Bindings = Readonly<Record<string, GPUBuffer | GPUBufferBinding>>;

/** A kernel with its buffers and its size, ready to be recorded any number of times. */
export interface Dispatch {
  /** The name it is timed under. */
  readonly stage: string;
  readonly pipeline: GPUComputePipeline;
  readonly bindGroup: GPUBindGroup;
  readonly workgroups: readonly [number, number];
}

export interface KernelSource {
  /** A path under wgsl/, or text. */
  readonly source: string | ShaderText;
  readonly includes?: Includes;
  /** A user's code in the kernel. If there is any, compile errors are reported as bad input. */
  readonly user?: UserCode;
  /** Bindings that an included file declares, and that this kernel never reaches. */
  readonly unused?: readonly string[];
}

/**
 * Returns the includes that any kernel may use. Each helper has a portable version, and a quicker one that needs
 * subgroups.
 */
function standardIncludes(lanes: number, mostLanes = 128): Includes {
  return {
    threads: { name: 'gpu/kernel.ts', code: wgslConstants({ THREADS, MOST_LANES: mostLanes }) },
    workgroup_scan: `common/scan_${lanes > 0 ? 'subgroups' : 'portable'}.wgsl`,
    workgroup_reduce: `common/reduce_${lanes > 0 ? 'subgroups' : 'portable'}.wgsl`,
    transpose: `common/transpose_${lanes >= 32 ? 'subgroups' : 'portable'}.wgsl`,
    match: `common/match_${lanes >= 32 ? 'subgroups' : 'portable'}.wgsl`,
  };
}

/** Each device's kernels, keyed by their code, so that a program that draws many times compiles each once. */
const compiled = new WeakMap<Gpu, Map<string, Promise<Kernel>>>();

const probes = new WeakMap<Gpu, Promise<boolean>>();

/** Tests that each subgroup is a run of consecutive threads. WGSL does not promise that, and some drivers break it. */
async function subgroupsWork(gpu: Gpu, probe: Kernel): Promise<boolean> {
  const { device } = gpu;
  const [right, copy] = [Usage.STORAGE | Usage.COPY_SRC, Usage.MAP_READ | Usage.COPY_DST].map((usage) =>
    device.createBuffer({ size: 4 * THREADS, usage }),
  );
  const { pipeline, bindGroup } = probe.dispatch('probe', 1, { right });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, bindGroup);
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(right, 0, copy, 0, copy.size);
  device.queue.submit([encoder.finish()]);
  await gpu.settle(copy.mapAsync(MAP_MODE_READ));
  const works = new Uint32Array(copy.getMappedRange()).every((verdict) => verdict === 1);
  for (const buffer of [right, copy]) buffer.destroy();
  return works;
}

export class Kernel {
  private constructor(
    private readonly gpu: Gpu,
    private readonly pipeline: GPUComputePipeline,
    private readonly layout: GPUBindGroupLayout,
    private readonly slots: readonly { name: string; binding: number }[],
  ) {}

  /** Compiles a kernel. The driver starts at once on other threads, so call this early and await it late. */
  static compile(gpu: Gpu, kernel: KernelSource): Promise<Kernel> {
    const name = typeof kernel.source === 'string' ? kernel.source : kernel.source.name;
    return timed('device', `compile ${name}`, () => Kernel.compileForDevice(gpu, kernel));
  }

  private static async compileForDevice(gpu: Gpu, kernel: KernelSource): Promise<Kernel> {
    const { features, adapterInfo } = gpu.device;
    const lanes = features.has('subgroups') ? (adapterInfo.subgroupMinSize ?? 4) : 0;
    const [quick, usesSubgroups] = Kernel.start(gpu, kernel, lanes);
    if (!usesSubgroups) return quick;
    // The probe runs while the kernel compiles, so it adds no wait.
    void awaitedLater(quick);
    const probe =
      probes.get(gpu) ??
      Kernel.start(gpu, { source: 'gpu/probe.wgsl' }, lanes)[0].then((built) => subgroupsWork(gpu, built));
    probes.set(gpu, probe);
    return (await probe) ? quick : Kernel.start(gpu, kernel, 0)[0];
  }

  /** Starts compiling, and returns the kernel and whether it uses subgroups. */
  private static start(gpu: Gpu, given: KernelSource, lanes: number): [Promise<Kernel>, boolean] {
    const { source, includes, user } = given;
    const label = typeof source === 'string' ? `wgsl/${source}` : source.name;
    const standard = standardIncludes(lanes, gpu.device.adapterInfo.subgroupMaxSize);
    const shader = assembleShader(source, { ...standard, ...includes }, user);
    if (user) return [Kernel.build(gpu, label, shader, given), false];
    const known = compiled.get(gpu) ?? new Map<string, Promise<Kernel>>();
    const kernel = known.get(shader.code) ?? Kernel.build(gpu, label, shader, given);
    compiled.set(gpu, known.set(shader.code, kernel));
    return [kernel, shader.code.startsWith('enable subgroups')];
  }

  private static async build(gpu: Gpu, label: string, shader: Shader, { user, unused }: KernelSource): Promise<Kernel> {
    const { device } = gpu;
    const slots = [...shader.code.matchAll(BINDING)]
      .map(([, binding, space, name]) => ({
        name: name.replace(shader.suffix, ''),
        binding: Number(binding),
        visibility: COMPUTE_STAGE,
        buffer: { type: BINDING_TYPES[space] },
      }))
      .filter(({ name }) => !unused?.includes(name));

    device.pushErrorScope('validation');
    const module = device.createShaderModule({ label, code: shader.code });
    const layout = device.createBindGroupLayout({ label, entries: slots });
    const pipelineLayout = device.createPipelineLayout({ bindGroupLayouts: [layout] });
    const scope = device.popErrorScope();
    try {
      const compute = { module, entryPoint: `main${shader.suffix}`, constants: user?.constants ?? {} };
      const pipeline = device.createComputePipelineAsync({ label, layout: pipelineLayout, compute });
      return new Kernel(gpu, await pipeline, layout, slots);
    } catch (error) {
      gpu.throwIfFailed();
      const faults = await describeFaults(module, shader);
      if (faults) throw new FlurryError(user ? 'input' : 'system', faults);
      const cause = (await scope)?.message ?? messageOf(error);
      if (user) throw inputError(`cannot compile ${user.name}: ${cause.replaceAll(shader.suffix, '')}`);
      throw systemError(`cannot compile ${label}: ${cause}`, error);
    }
  }

  /**
   * Binds buffers by their names in the WGSL. Counts past one row's limit wrap onto further rows, so kernels
   * number themselves with `workgroup_number` and ignore the surplus.
   */
  dispatch(stage: string, workgroups: number, bindings: Bindings): Dispatch {
    const entries = this.slots.map(({ name, binding }) => {
      if (!(name in bindings)) throw new Error(`${this.pipeline.label}: no buffer was given for ${name}`);
      const resource = bindings[name];
      return { binding, resource: 'buffer' in resource ? resource : { buffer: resource } };
    });
    const rows = Math.max(1, ceilDiv(workgroups, MAX_WORKGROUPS_PER_ROW));
    return {
      stage,
      pipeline: this.pipeline,
      bindGroup: this.gpu.device.createBindGroup({ layout: this.layout, entries }),
      workgroups: [Math.max(1, ceilDiv(workgroups, rows)), rows],
    };
  }
}

async function describeFaults(module: GPUShaderModule, shader: Shader): Promise<string> {
  const messages = [...(await module.getCompilationInfo()).messages];
  if (!messages.some(({ type }) => type === 'error')) return '';
  return messages
    .map(({ lineNum, linePos, message }) => {
      const { name, line } = shader.origin(lineNum);
      return `${name}:${line}:${linePos}: ${message.replaceAll(shader.suffix, '')}`;
    })
    .join('\n');
}
