// `npm run hashes`: records this adapter's pixels as the ones that every adapter must match.
import { writeFileSync } from 'node:fs';
import { Gpu } from '../../src/gpu/device.js';
import { frameHash, HASHES_FILE, SCENE_NAMES, SMALL_FRAME } from './hashes.js';

const gpu = await Gpu.openAny();
const sha256 = {};
for (const name of SCENE_NAMES) sha256[name] = await frameHash(gpu, name, SMALL_FRAME);
writeFileSync(
  HASHES_FILE,
  `${JSON.stringify({ version: 1, adapter: gpu.info, frame: SMALL_FRAME, sha256 }, null, 2)}\n`,
);
gpu.dispose();
