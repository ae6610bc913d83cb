// node bench/hunt.js FOLDER [NAME...]: times whole commands at the sizes that users bring, to find any that is slow.
// Each runs twice, and the second is printed beside its floor: opening the device, and reading its input once.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const own = (path) => fileURLToPath(new URL(path, import.meta.url));
const LIMIT_MS = 40_000;
const POINTS = '--x x --y y --color name';

const COMMANDS = {
  rgb: '--scene rgb',
  snowflakes: '--scene snowflakes --frames 60',
  check: '--scene snowflakes --frames 60 --check',
  sand: '--scene sand --frames 60',
  flock: `--scene ${own('../examples/flock.wgsl')} --count 1000000 --param REACH=0.00309 --param SPEED=0.0309 --frames 60`,
  gyroid: 'isosurface --scene gyroid --resolution 512 --mesh out/a.ply',
  scan: 'isosurface -i scan.npy --iso 600 --mesh out/a.ply',
  stl: 'isosurface -i scan.npy --iso 600 --mesh out/a.stl',
  glb: 'isosurface -i scan.npy --iso 600 --mesh out/a.glb',
  smooth: 'isosurface -i scan.npy --iso 600 --smooth 10 --mesh out/a.ply',
  simplify: 'isosurface -i scan.npy --iso 600 --largest --smooth 10 --simplify 0.2 --mesh out/a.ply',
  labels: 'isosurface -i labels.npy --labels all --smooth 10',
  discs: '-i water.xyz --style discs',
  spacefill: '-i water.xyz --style spacefill',
  translucent: '-i water.xyz --style spacefill --alpha 0.3 --frames 1',
  surface: '-i water.xyz --style surface --frames 1',
  bonds: '-i water.xyz --style ball-and-stick',
  wrap: '-i water.xyz --wrap --where species=="O" --style spacefill',
  gzip: '-i water.xyz.gz --style discs',
  gro: '-i water.gro --style spacefill',
  pdb: '-i water.pdb --style discs',
  cif: '-i water.cif --style discs',
  data: '-i water.data --style discs',
  psf: '-i water.gro --topology water.psf --style discs',
  prmtop: '-i water.gro --topology water.prmtop --style discs',
  pqr: '-i water.pqr --style discs',
  mol2: '-i water.mol2 --style discs',
  trr: '-i water.trr --style discs',
  netcdf: '-i water.nc --style discs',
  gsd: '-i water.gsd --style discs',
  las: '-i cloud.las',
  laz: '-i cloud.laz',
  vtu: '-i cloud.vtu',
  pts: '-i cloud.pts',
  npz: '-i cloud.npz',
  hdf5: '-i snapshot.hdf5 --style discs',
  xlsx: '-i sheet.xlsx',
  nifti: '-i scan.nii.gz --style slice',
  tiff: '-i scan.tif --style slice',
  'packed-tiff': '-i packed.tif --style slice',
  dicom: '-i dicom --style slice',
  mrc: '-i scan.mrc --style slice',
  cube: '-i scan.cube --style slice',
  ply: '-i binary.ply',
  'text-ply': '-i text.ply',
  vtk: '-i binary.vtk',
  'text-vtk': '-i text.vtk',
  json: '-i rows.json --x x --y y',
  'packed-scan': '-i packed.nrrd --style slice',
  'swapped-scan': '-i swapped.nrrd --style slice',
  'float64-scan': '-i scan64.npy --style slice',
  obj: 'isosurface -i labels.npy --iso 6.5 --mesh out/a.obj',
  csv: '-i mixed.csv --x when --y y --color name --axes --legend',
  arrow: `-i table.arrow ${POINTS}`,
  zstd: `-i zstd.parquet ${POINTS}`,
  'one-group': `-i one-group.parquet ${POINTS}`,
  facets: `-i zstd.parquet ${POINTS} --facet name --size 2048`,
  jsonl: '-i rows.jsonl --x x --y y',
  cartoon: '-i protein.pdb --align backbone',
  defects: '-i copper.dump --where structure!="FCC" --color structure --style solid',
  lines: '-i walks.parquet --x t --y value --style lines --aggregate count --size 2048',
  strokes: '-i walks.parquet --x t --y value --style lines --where series<1000',
  volume: '-i scan.npy --style volume',
  slice: '-i scan.npy --style slice',
  smoothing: '-i halo.npy --smoothing auto --camera xy',
};

const [folder, ...chosen] = process.argv.slice(2);
const names = chosen.length > 0 ? chosen : Object.keys(COMMANDS);
const inputsOf = (name) => COMMANDS[name].match(/(?<=(-i|--topology) )\S+/g) ?? [];
const filesIn = (path) => (statSync(path).isFile() ? path : readdirSync(path).map((file) => `${path}/${file}`));
mkdirSync(folder, { recursive: true });
process.chdir(folder);
const missing = new Set(names.flatMap(inputsOf).filter((input) => !existsSync(input)));
await Promise.all(
  [...missing].map((input) =>
    once(spawn('python3', ['-B', own('more_inputs.py'), input], { stdio: 'inherit' }), 'exit'),
  ),
);

function timed(work) {
  const began = performance.now();
  const result = work();
  return { ...result, ms: Math.round(performance.now() - began) };
}

const opening = `const { create } = await import('${import.meta.resolve('webgpu')}');
  await (await create(['backend=vulkan']).requestAdapter())?.requestDevice(); process.exit();`;
const [, device] = [0, 1].map(
  () => timed(() => spawnSync(process.execPath, ['--input-type=module', '-e', opening])).ms,
);

for (const name of names) {
  if (!inputsOf(name).every(existsSync)) {
    console.log(`${name.padEnd(12)} was not run, since its input could not be written`);
    continue;
  }
  const floor = device + timed(() => void execFileSync('cat', inputsOf(name).flatMap(filesIn), { stdio: 'ignore' })).ms;
  const run = (...more) => {
    rmSync('out', { recursive: true, force: true });
    const args = [own('../bin/render.js'), ...COMMANDS[name].split(' '), '--quiet', '--out', 'out', ...more];
    return timed(() => spawnSync(process.execPath, args, { timeout: LIMIT_MS, encoding: 'utf8' }));
  };
  const first = run('--trace', `${name}.trace.json`);
  const { ms, status, stderr } = first.status === 0 ? run() : first;
  const memory = status === 0 && JSON.parse(readFileSync('out/report.json', 'utf8')).memory.hostPeakBytes;
  const outcome = memory
    ? `${Math.round(memory / 1e6)} MB${ms > 2 * floor ? ', over twice its floor' : ''}`
    : stderr.slice(-200);
  console.log(`${name.padEnd(12)} ${String(ms).padStart(6)} ms, floor ${floor}, ${outcome}`);
}
