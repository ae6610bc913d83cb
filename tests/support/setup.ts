// Installs what the tests need and the machine lacks, and says what it is doing.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { lavapipePrefix } from '../../src/gpu/adapters.js';

/** Independent programs that read what Flurry writes. Their Debian packages have the same names, but for these. */
const PROGRAMS = ['pngcheck', 'ffmpeg', 'chromium', 'parallel', 'pdftotext', 'rsvg-convert'];
const PACKAGES = { pdftotext: 'poppler-utils', 'rsvg-convert': 'librsvg2-bin' };

export function findProgram(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

function attempt(...command) {
  console.log(`Running: ${command.join(' ')}`);
  return spawnSync(command[0], command.slice(1), { stdio: 'inherit' }).status === 0;
}

function aptInstall(...packages) {
  if (!findProgram('apt-get')) return false;
  const apt = [
    ...(process.getuid?.() === 0 ? [] : ['sudo']),
    'env',
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
  ];
  attempt(...apt, 'update');
  return attempt(...apt, 'install', '-y', '--no-install-recommends', ...packages);
}

/** In a new process each time, because a process keeps the drivers it first saw. */
function adapterName() {
  const probe = `const { findAnyAdapter } = await import('./dist/gpu/adapters.js');
    console.log((await findAnyAdapter())?.info.name ?? '');`;
  return spawnSync(process.execPath, ['--input-type=module', '-e', probe], { encoding: 'utf8' }).stdout.trim();
}

export function ensureAdapter() {
  let name = adapterName();
  const conda = ['micromamba', 'mamba', 'conda'].find(findProgram);
  const isSlow = name.includes('swiftshader') && !process.env.VK_DRIVER_FILES;
  if (process.platform === 'linux' && conda && (!name || isSlow)) {
    console.log(`${name ? 'Only SwiftShader was found, which is slow' : 'No adapter was found'}. Installing lavapipe.`);
    const channel = ['--override-channels', '-c', 'conda-forge'];
    attempt(conda, 'create', '-y', '-q', '-p', lavapipePrefix(), ...channel, 'mesa-lavapipe', 'libvulkan-loader');
    name = adapterName();
  }
  if (!name && process.platform === 'linux') {
    console.log("No adapter was found. Installing the system's software Vulkan driver and loader.");
    // Dawn rejects Debian 12's lavapipe, but its Chromium brings SwiftShader.
    const isUbuntu = /ubuntu/i.test(readFileSync('/etc/os-release', 'utf8'));
    aptInstall('libvulkan1', isUbuntu ? 'mesa-vulkan-drivers' : 'chromium-common');
    name = adapterName();
  }
  if (!name) throw new Error('The tests need an adapter and none could be had. `node bin/render.js doctor` says more.');
  console.log(`The GPU tests run on ${name}.`);
}

export function ensurePrograms() {
  const missing = PROGRAMS.filter((name) => !findProgram(name));
  if (missing.length === 0) return;
  console.log(`The tests check Flurry's files with ${missing.join(', ')}. Installing.`);
  if (!aptInstall(...missing.map((name) => PACKAGES[name] ?? name)))
    throw new Error(`Install ${missing.join(', ')} and run the tests again.`);
}
