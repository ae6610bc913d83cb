// Asks for GPU memory until there is no more, and prints what drawing then gives.
// The script uses the SwiftShader that comes with Chromium, because lavapipe does not report a shortage.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Buffers } from '../../src/gpu/buffers.js';
import { Gpu } from '../../src/gpu/device.js';
import { builtInScene } from '../../src/index.js';
import { drawImage } from './pictures.js';

const gpu = await Gpu.openAny({ adapter: 'swiftshader' });
await drawImage(gpu, builtInScene('rgb'), { width: 64 });
// A software driver's memory is the process's own.
const kilobytes = Number(/VmSize:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
execFileSync('prlimit', [`--pid=${process.pid}`, `--as=${1024 * kilobytes + 700e6}`]);
const hog = new Buffers(gpu, 'hog');
// More than the process has in all, since the drivers that were passed over may give theirs back at any time.
for (let asked = 0; asked < 1024 * kilobytes + 700e6; asked += 2 ** 30) hog.create('filler', 2 ** 30);
await drawImage(gpu, builtInScene('rgb'), { width: 64 }).catch(({ kind, message }) => console.log(kind, message));
gpu.dispose();
