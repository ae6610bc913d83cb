// `npm run hashes`: records this adapter's pixels as the ones that every adapter must match.
import { writeFileSync } from 'node:fs';
import { Gpu } from '../../../src/gpu/device.js';
import { frameHash, HASHES_FILE, SCENE_NAMES, SMALL_FRAME } from './hashes.js';
import { perturbedHash, SHADINGS } from './perturbed.js';

const gpu = await Gpu.openAny();
const sha256 = {};
for (const name of SCENE_NAMES) sha256[name] = await frameHash(gpu, name, SMALL_FRAME);
const perturbed = {};
for (const shading of SHADINGS) perturbed[shading] = await perturbedHash(gpu, shading);
writeFileSync(
  HASHES_FILE,
  `${JSON.stringify({ version: 1, adapter: gpu.info, frame: SMALL_FRAME, sha256, perturbed }, null, 2)}\n`,
);
gpu.dispose();
