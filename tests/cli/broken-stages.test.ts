// Each stage is broken on purpose in a copy of the package, and `--check` must exit with 1 and name it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FOLDER } from '../release/cases.js';
import { runBrokenCopy } from '../support/broken-copy.js';

const fault = (file, from, to) => ({ file, from, to });

const MOVED_VERTICES = fault(
  'wgsl/compute/isosurface/emit.wgsl',
  'along = clamp(fraction,',
  'along = clamp(1.0 - fraction,',
);
const BENT_NORMALS = fault('wgsl/compute/isosurface/emit.wgsl', 'exact(along - 1.0)', 'exact(along - 1.01)');
const SKIPPED_POINTS = fault(
  'wgsl/compute/kdtree/nearest.wgsl',
  'index != excluded',
  'index != excluded && place % 5u != 1u',
);
const SKIPPED_WITHIN = fault(
  'wgsl/compute/kdtree/within.wgsl',
  'index != excluded',
  'index != excluded && place % 5u != 1u',
);
const CARELESS_ROUNDING = fault('wgsl/compute/kdtree/distances_float64.wgsl', 'vec2u(spot.low[axis],', 'vec2u(0u,');
const CLEANING = 'wgsl/compute/isosurface/cleaning';
const RING = 'isosurface -i inputs/ring.nrrd --iso 160 -s 24 --frames 1';
const WATER = '-i inputs/water.xyz --frames 1 --quality draft -s 24';
const CLOUD = '-i inputs/cloud.csv -s 24';
const stage = (name) => new RegExp(`the stage "${name}" is wrong`);
const PIXELS = /pixels? differs?; the worst/;

const CASES = [
  [MOVED_VERTICES, RING, stage('marching cubes')],
  [MOVED_VERTICES, `${RING} --largest --quality draft`, stage('marching cubes, largest pieces')],
  [
    fault(`${CLEANING}/select.wgsl`, '= normals[3u * item + i]', '= normals[3u * item]'),
    `${RING} --largest --quality draft`,
    stage('.*largest pieces'),
  ],
  [
    fault(`${CLEANING}/swell.wgsl`, '3.0 * rate', '3.1 * rate'),
    `${RING} --cap --smooth 3 --quality draft`,
    stage('.*smoothing'),
  ],
  [fault('wgsl/render/solids/pack.wgsl', '10u * axis', '10u * (2u - axis)'), RING, PIXELS],
  [
    fault('wgsl/render/animation/neighbors.wgsl', '<= limit', '<= 0.99 * limit'),
    '--scene flock -s 24',
    stage('animation'),
  ],
  [fault('wgsl/render/circles/show.wgsl', '* job.fade', '* sqrt(job.fade)'), '--scene sparks --start 6 -s 64', PIXELS],
  [BENT_NORMALS, `${RING} --style solid --quality draft`, stage('marching cubes')],
  [MOVED_VERTICES, `${RING} --smooth 3 --quality draft`, stage('marching cubes, smoothing')],
  [MOVED_VERTICES, `${WATER} --style surface`, stage('molecular surface')],
  [SKIPPED_POINTS, `${WATER} --style surface`, stage('surface colours')],
  [fault('dist/command/bonds.js', 'i <= stepsX', 'i < stepsX'), `${WATER} --style licorice`, stage('bonds')],
  [SKIPPED_POINTS, `${CLOUD} --color density`, stage('density')],
  [SKIPPED_POINTS, `${CLOUD} --color density --style solid --quality draft`, stage('density')],
  [SKIPPED_POINTS, `${CLOUD} --smoothing auto`, stage('smoothing radii')],
  [SKIPPED_POINTS, 'neighbors -i inputs/cloud.csv -k 3', /brute force finds/],
  [SKIPPED_WITHIN, 'neighbors -i inputs/cloud.csv --within 0.5', /brute force finds/],
  [CARELESS_ROUNDING, 'neighbors -i ../cases/checks/two_sites.csv -k 1', /brute force finds/],
  [
    fault('wgsl/render/aggregates/cells.wgsl', 'words.y >= SIGN);', 'false);'),
    '-i ../cases/checks/cancel.csv -s 8 --aggregate sum:v',
    stage('aggregate'),
  ],
  [
    fault('wgsl/render/aggregates/splats.wgsl', 'return exact(total *', 'return 1.001 * exact(total *'),
    `${CLOUD} --smoothing 3px`,
    stage('smoothing'),
  ],
  [
    fault('wgsl/render/aggregates/exact_sums.wgsl', 'vec3u(low.x, high)', 'vec3u(0u, high)'),
    `${CLOUD} --aggregate sum:y --smoothing 3px`,
    stage('smoothing'),
  ],
  [
    fault(
      'wgsl/render/aggregates/extremes.wgsl',
      'if is_finite(value)',
      'if is_finite(value) && value.y < 0x40010000u',
    ),
    `${CLOUD} --aggregate count`,
    stage('colour scale'),
  ],
  [
    fault('wgsl/render/animation/particle.wgsl', '1.0f / f32', '1.0001f / f32'),
    '--scene fireworks -s 24',
    stage('animation'),
  ],
  [
    fault('wgsl/render/solids/trace.wgsl', 'SOFTNESS = 0.1', 'SOFTNESS = 0.3'),
    `${WATER} --style spacefill --shadows`,
    PIXELS,
  ],
  [
    fault('wgsl/compute/analyses/structure.wgsl', 'return select(OTHER, BCC,', 'return select(BCC, OTHER,'),
    `${CLOUD} --color structure`,
    stage('structure'),
  ],
  [SKIPPED_WITHIN, `${CLOUD} --color coordination(0.5)`, stage('coordination.0.5.')],
  [
    fault('wgsl/render/strokes/shade.wgsl', 'stroke.line != open.line {', 'true {'),
    `${CLOUD} --style lines --z none --alpha 0.3`,
    PIXELS,
  ],
  [
    fault('wgsl/render/aggregates/lines.wgsl', 'wanted & ~atomicOr', 'wanted | atomicOr'),
    `${CLOUD} --style lines --aggregate count`,
    stage('aggregate'),
  ],
  [
    fault('wgsl/render/volumes/march.wgsl', 'if range.y < select(', 'if range.x < select('),
    '-i inputs/ring.nrrd --style mip -s 24',
    PIXELS,
  ],
  [
    fault('wgsl/render/volumes/sampling.wgsl', 'edges.yw * high.y', 'edges.xz * high.y'),
    '-i inputs/ring.nrrd --style volume -s 24',
    PIXELS,
  ],
  [fault('wgsl/render/particles/columns.wgsl', '+ row] + 1u', '+ row]'), `${CLOUD} --color group`, PIXELS],
  [fault('wgsl/gpu/sort_scatter.wgsl', 'job.shift', '(job.shift & 8u)'), `${CLOUD} --radius 0.4 --color mass`, PIXELS],
];

for (const [broken, args, message] of CASES) {
  test(`a fault in ${broken.file} fails ${args} --check`, () => {
    const { status, stdout, stderr } = runBrokenCopy(broken, `${args} --check`, FOLDER);
    assert.equal(status, 1, stderr + stdout);
    assert.match(stdout, message);
  });
}
