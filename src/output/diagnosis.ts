/** Finds out what this machine can draw with, and whether it draws right. */
import type { AdapterInfo } from '../core/adapter.js';
import { messageOf } from '../core/errors.js';
import { allAdapters, type FoundAdapter } from '../gpu/adapters.js';
import { Gpu } from '../gpu/device.js';
import { builtInScene } from '../resolve/circle-scenes.js';
import { rendererOn } from '../render/renderer.js';

export interface Examination extends AdapterInfo {
  readonly limits: Record<string, number>;
  readonly features: string[];
  /** What went wrong in the check, if it failed. */
  readonly problem?: string;
}

export interface Diagnosis {
  /** The reason, if Dawn cannot be used at all. */
  readonly runtimeProblem?: string;
  readonly adapters: Examination[];
}

const LIMITS = [
  'maxStorageBufferBindingSize',
  'maxBufferSize',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
] as const;

async function smallCheck(found: FoundAdapter): Promise<string | undefined> {
  const renderer = rendererOn(await Gpu.open(found));
  try {
    const { check } = await renderer.frame(builtInScene('snow'), { width: 96, start: 40, check: true });
    return check?.problem;
  } finally {
    renderer.dispose();
  }
}

async function examine(found: FoundAdapter): Promise<Examination> {
  const { limits, features } = found.adapter;
  return {
    ...found.info,
    limits: Object.fromEntries(LIMITS.map((limit) => [limit, limits[limit]])),
    features: ['timestamp-query', 'subgroups'].filter((feature) => features.has(feature)),
    problem: await smallCheck(found).catch(messageOf),
  };
}

export async function diagnose(): Promise<Diagnosis> {
  const adapters: Examination[] = [];
  try {
    for await (const found of allAdapters()) adapters.push(await examine(found));
    return { adapters };
  } catch (error) {
    return { runtimeProblem: messageOf(error), adapters };
  }
}
