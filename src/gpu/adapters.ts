/** Loads Dawn and finds an adapter. Only this and preload.ts import `webgpu`. */
import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AdapterInfo } from '../core/adapter.js';
import { inputError, messageOf, systemError } from '../core/errors.js';
import { whenPreloaded } from './preload.js';

export interface FoundAdapter {
  /** Dawn's instance. The process crashes if it is collected while one of its devices lives. */
  readonly instance: GPU;
  readonly adapter: GPUAdapter;
  readonly info: AdapterInfo;
  /** Finds the same adapter with bounds checks and zeroed workgroup memory. It is absent if this one has them. */
  readonly findGuarded?: () => Promise<FoundAdapter | undefined>;
}

/** A Vulkan driver that the system's loader does not list by itself. */
interface SoftwareDriver {
  readonly manifest: string;
  /** A Vulkan loader that came with it, for systems that have none. */
  readonly loader: string;
  /** The driver's own library, if it brings its own copies of system libraries. */
  readonly library?: string;
}

// Dawn's OpenGL backends are left out: on llvmpipe they end long loops silently.
const NATIVE_BACKENDS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'metal', win32: 'd3d12' };
const BACKEND = NATIVE_BACKENDS[process.platform] ?? 'vulkan';

const GUARDED = [`backend=${BACKEND}`, 'disable-dawn-features=timestamp_quantization'];

const UNGUARDED = [
  `backend=${BACKEND}`,
  // No kernel relies on zeroed workgroup memory, and SwiftShader takes seconds to compile the zeroing.
  // Kernels keep their own bounds, so they go without clamps on every index, which cost 15%. Validation stays on.
  'enable-dawn-features=disable_workgroup_init,disable_robustness',
  'disable-dawn-features=timestamp_quantization,use_vulkan_zero_initialize_workgroup_memory_extension',
];

/** Where `npm test` installs lavapipe, and so one place where `--renderer gpu` looks for it. */
export function lavapipePrefix(): string {
  return join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'flurry', 'lavapipe');
}

function installedSoftwareDrivers(): SoftwareDriver[] {
  const condaPrefixes = [lavapipePrefix(), ...(process.env.CONDA_PREFIX ? [process.env.CONDA_PREFIX] : [])];
  const lavapipe = condaPrefixes.map((prefix) => ({
    manifest: join(prefix, `share/vulkan/icd.d/lvp_icd.${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}.json`),
    loader: join(prefix, 'lib/libvulkan.so.1'),
    library: join(prefix, 'lib/libvulkan_lvp.so'),
  }));
  const swiftShader = ['/usr/lib/chromium', '/opt/google/chrome'].map((folder) => ({
    manifest: join(folder, 'vk_swiftshader_icd.json'),
    loader: join(folder, 'libvulkan.so.1'),
  }));
  return [...lavapipe, ...swiftShader].filter(({ manifest }) => existsSync(manifest));
}

export function describeAdapter(info: GPUAdapterInfo): AdapterInfo {
  const name = info.device.replace(/-+$/, '') || info.vendor;
  return {
    name,
    software: info.isFallbackAdapter || /llvmpipe|swiftshader|basic.render/i.test(name),
    driver: info.description,
  };
}

async function createInstance(...options: string[]): Promise<GPU> {
  await whenPreloaded();
  // Mesa and SwiftShader complain on stderr when this is unset.
  if (BACKEND === 'vulkan') process.env.XDG_RUNTIME_DIR ??= tmpdir();
  // A driver with its own copies of system libraries must load before the system's Mesa loads older ones.
  if (!process.env.VK_DRIVER_FILES) for (const { library } of installedSoftwareDrivers()) if (library) preload(library);
  try {
    return (await import('webgpu')).create(options);
  } catch (error) {
    throw systemError(`Dawn, the WebGPU runtime, does not load on this system: ${messageOf(error)}`, error);
  }
}

/** Where Linux shows a card: Mesa's drivers, NVIDIA's before and after its first use, WSL's, and those of phones and boards. */
const CARD_PATHS = [
  '/dev/dri',
  '/dev/nvidiactl',
  '/proc/driver/nvidia',
  '/dev/dxg',
  '/dev/kgsl-3d0',
  '/dev/mali0',
  '/dev/nvmap',
];

/**
 * Returns false if the system plainly has no card. That spares loading Dawn, which is slow and complains of having no
 * driver.
 */
export function mayHaveCard(): boolean {
  return (
    process.platform !== 'linux' ||
    process.env.VK_DRIVER_FILES !== undefined ||
    CARD_PATHS.some((path) => existsSync(path))
  );
}

/** The best adapter among those the system lists, or the one whose name contains `name`. */
export async function findSystemAdapter(name?: string, isGuarded = false): Promise<FoundAdapter | undefined> {
  const instance = await createInstance(...(isGuarded ? GUARDED : UNGUARDED), ...(name ? [`adapter=${name}`] : []));
  const adapter = await instance.requestAdapter({ powerPreference: 'high-performance' });
  const findGuarded = isGuarded ? undefined : () => findSystemAdapter(name, true);
  return adapter ? { instance, adapter, info: describeAdapter(adapter.info), findGuarded } : undefined;
}

/**
 * Lists the system's adapters. Dawn has no call for that, but names them all when asked for one that does not exist.
 */
async function systemAdapterNames(): Promise<string[]> {
  const instance = await createInstance(...UNGUARDED, 'adapter=\u0001');
  try {
    await instance.requestAdapter();
    return [];
  } catch (error) {
    return [...messageOf(error).matchAll(new RegExp(`\\* backend: '${BACKEND}', name: '(.*)'`, 'g'))].map((m) => m[1]);
  }
}

/** Maps a library into the process for good, so that Dawn's later search for it by name succeeds. */
function preload(library: string): void {
  const RTLD_LAZY_NODELETE = 0x1001;
  try {
    process.dlopen({ exports: {} }, library, RTLD_LAZY_NODELETE);
  } catch {
    // Node always objects that the library is not an addon, after it has loaded it.
  }
}

async function findSoftwareAdapter(driver: SoftwareDriver, isGuarded = false): Promise<FoundAdapter | undefined> {
  const { manifest, loader } = driver;
  const chosen = process.env.VK_DRIVER_FILES;
  preload(loader);
  process.env.VK_DRIVER_FILES = manifest;
  try {
    const found = await findSystemAdapter(undefined, isGuarded);
    return found?.findGuarded ? { ...found, findGuarded: () => findSoftwareAdapter(driver, true) } : found;
  } finally {
    if (chosen === undefined) delete process.env.VK_DRIVER_FILES;
    else process.env.VK_DRIVER_FILES = chosen;
  }
}

/** Finds any adapter, trying the system's own first and then each software driver on disk. */
export async function findAnyAdapter(isGuarded = false): Promise<FoundAdapter | undefined> {
  // A driver that the user chose is never swapped for another.
  if (process.env.VK_DRIVER_FILES) return findSystemAdapter(undefined, isGuarded);
  const drivers = installedSoftwareDrivers();
  // With no card, a lavapipe of Flurry's comes first. Dawn then has no missing driver to complain of, and threads that
  // start together all load the same Vulkan loader.
  const first = mayHaveCard() ? undefined : drivers.find(({ library }) => library);
  let found =
    (first && (await findSoftwareAdapter(first, isGuarded))) ?? (await findSystemAdapter(undefined, isGuarded));
  for (const driver of drivers) found ??= await findSoftwareAdapter(driver, isGuarded);
  return found;
}

/**
 * Yields each adapter once, the system's first. Dawn chooses by name, so it offers only the first card of each model.
 */
export async function* allAdapters(): AsyncGenerator<FoundAdapter> {
  const searches = [
    ...(await systemAdapterNames()).map((name) => () => findSystemAdapter(name)),
    ...installedSoftwareDrivers().map((driver) => () => findSoftwareAdapter(driver)),
  ];
  const seen = new Set<string>();
  for (const search of searches) {
    const found = await search();
    if (!found || seen.has(found.info.name + found.info.driver)) continue;
    seen.add(found.info.name + found.info.driver);
    yield found;
  }
}

/** Finds an adapter by its place in `allAdapters`, counted from 1, or by part of its name. */
export async function findNamedAdapter(wanted: string): Promise<FoundAdapter> {
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');
  const names: string[] = [];
  for await (const found of allAdapters()) {
    const place = names.length + 1;
    names.push(`${place}: ${found.info.name}`);
    const isWanted = /^\d\d?$/.test(wanted) ? Number(wanted) === place : plain(found.info.name).includes(plain(wanted));
    if (isWanted) return found;
  }
  throw inputError(
    `there is no adapter "${wanted}"; ${names.length > 0 ? `they are ${names.join(', ')}` : 'none was found'}`,
  );
}
