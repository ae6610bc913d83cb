/** What a user can do about their system. */
import { closeSync, openSync, readdirSync } from 'node:fs';
import type { AdapterInfo } from '../core/adapter.js';

const NEWER_LIBSTDCXX = `Its C++ library is too old, as it is on RHEL, Rocky and Alma 9. A newer one needs no root:
  micromamba create -p ~/.cache/flurry/libstdcxx -c conda-forge libstdcxx
  export LD_PRELOAD=~/.cache/flurry/libstdcxx/lib/libstdc++.so.6
A module of GCC 12 or later, where a cluster has one, also serves.`;

const REQUIREMENTS: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'It needs glibc 2.34 and GLIBCXX_3.4.30, which Ubuntu 22.04 and Debian 12 have. On an older system, run Flurry in a container.',
  darwin: 'It needs macOS 26 or later.',
  win32: 'It needs the Microsoft Visual C++ Redistributable.',
};

/** Returns advice for the message with which Dawn failed to load. */
export function loadingAdvice(message: string): string {
  return /GLIBCXX_|CXXABI_/.test(message) && !/GLIBC_/.test(message)
    ? NEWER_LIBSTDCXX
    : (REQUIREMENTS[process.platform] ?? '');
}

/** Counts the NVIDIA cards that can be opened. A scheduler that hides a card leaves its device file in place. */
function reachableCards(): number {
  const opens = (name: string) => {
    try {
      closeSync(openSync(`/dev/${name}`, 'r'));
      return true;
    } catch {
      return false;
    }
  };
  return readdirSync('/dev').filter((name) => /^nvidia\d+$/.test(name) && opens(name)).length;
}

/**
 * Returns a warning if CUDA_VISIBLE_DEVICES rules out the first card. Vulkan ignores it, and Dawn offers only that
 * card.
 */
export function cardWarning(
  { name }: AdapterInfo,
  wanted = process.env.CUDA_VISIBLE_DEVICES,
  countCards = reachableCards,
): string | undefined {
  if (wanted === undefined || process.platform !== 'linux' || !/nvidia|tesla|quadro/i.test(name)) return undefined;
  const isNone = /^(|-1|NoDevFiles)$/.test(wanted);
  if (!isNone && (wanted.split(',').includes('0') || countCards() < 2)) return undefined;
  const remedy = isNone
    ? '--renderer cpu uses no card'
    : "have the scheduler hide the others, as Slurm's ConstrainDevices=yes does";
  return `Vulkan ignores CUDA_VISIBLE_DEVICES=${wanted}, so this runs on the first card: ${remedy}`;
}
