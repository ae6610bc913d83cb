import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Command } from 'commander';
import { COMMAND_FLAGS } from '../../src/cli/commands.js';
import { addFlags, flagsOf } from '../../src/cli/flags.js';
import { simulatePhotons } from '../../src/compute/photons/simulate.js';
import {
  builtInScene,
  createRenderer,
  customScene,
  extractMesh,
  isosurfaceScene,
  particleScene,
  readVolume,
} from '../../src/index.js';
import { DRAW_OPTIONS, RENDERER_OPTIONS } from '../../src/options/frames.js';
import { ISOSURFACE_OPTIONS, MESH_OPTIONS, VOLUME_OPTIONS } from '../../src/options/isosurface.js';
import { CUSTOM_SCENE_OPTIONS, PARTICLE_OPTIONS } from '../../src/options/particles.js';
import { PHOTON_OPTIONS } from '../../src/options/photons.js';
import { REFERENCE_PAGE, referencePage } from './reference.js';

const cpu = await createRenderer({ renderer: 'cpu' });
const points = { x: [0, 1], y: [0, 1] };
const sphere = { builtIn: 'sphere', resolution: 4 };

test("the manual's table is that of the declarations (npm run reference)", () => {
  assert.equal(readFileSync(REFERENCE_PAGE, 'utf8'), referencePage());
});

test('a value of the wrong type is an error that names its option', async () => {
  for (const [options, call] of [
    [PARTICLE_OPTIONS, (given) => particleScene(points, given)],
    [DRAW_OPTIONS, (given) => cpu.frame(builtInScene('rgb'), given)],
    [RENDERER_OPTIONS, createRenderer],
    [CUSTOM_SCENE_OPTIONS, customScene],
    [ISOSURFACE_OPTIONS, (given) => isosurfaceScene(sphere, given)],
    [MESH_OPTIONS, (given) => extractMesh(cpu, sphere, given)],
    [VOLUME_OPTIONS, (given) => readVolume('absent', given)],
    [PHOTON_OPTIONS, (given) => simulatePhotons(cpu, undefined, given)],
  ]) {
    for (const name of Object.keys(options)) {
      const message = new RegExp(`^the option ${name} must be .*, not \\[ Symbol`);
      await assert.rejects(async () => call({ [name]: [Symbol()] }), { name: 'FlurryError', kind: 'input', message });
    }
  }
  await assert.rejects(particleScene(points, { shading: 'shpere' }), /Did you mean sphere\?/);
  await assert.rejects(particleScene(points, 'red'), /options must be an object/);
});

test('an unknown option is an error with a suggestion', async () => {
  await particleScene(points, { radius: undefined, view: null });
  await assert.rejects(particleScene(points, { colour: 'red' }), /no option "colour" here. Did you mean color\?/);
  await assert.rejects(cpu.frame(builtInScene('rgb'), { width: 4, heigth: 2 }), /"heigth".*Did you mean height\?/);
});

test('every flag that turns something off gives false', () => {
  const seen = new Set();
  for (const groups of Object.values(COMMAND_FLAGS)) {
    const negations = addFlags(new Command(), groups).options.filter(({ negate }) => negate);
    for (const flag of negations) {
      const command = addFlags(new Command().exitOverride(), groups);
      command.parseOptions([flag.long]);
      assert.deepEqual(flagsOf(command), { [flag.attributeName()]: false });
      seen.add(flag.long);
    }
  }
  assert.ok(seen.has('--no-orbit') && seen.has('--no-periodic'));
});
