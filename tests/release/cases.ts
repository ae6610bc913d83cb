import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';

export const FOLDER = fileURLToPath(new URL('../../fixtures/release/', import.meta.url));

const CLOUD = '-i inputs/cloud.csv';
const FLAT = `${CLOUD} --z none`;

/** Commands run in FOLDER, each of which the first release drew as NAME.png there, but for an upgrade step. */
export const CASES = {
  flat: `${FLAT} -s 160x120`,
  'hard-edges': `${FLAT} --no-antialias --radius size --color mass --alpha opacity --sort mass:desc -s 120x160`,
  'small-dots': `${FLAT} --radius 0.7px --color group --palette flurry --shuffle -S 3 --view 996,-3,1003,2 -s 128`,
  transparent: `${FLAT} --background transparent --radius 5px --color crimson --alpha 0.3 -s 128`,
  legend: `${FLAT} --color group --palette flurry --legend --axes --label Cells -s 320x240`,
  'color-bar': `${CLOUD} --x day --y mass --color mass --color-scale log --colormap magma --legend --axes -s 320x240`,
  density: `${FLAT} --color density --radius 3px --legend -s 240x160`,
  snow: `${FLAT} --shading snow --radius 6px -s 128`,
  'flat-3d': `${CLOUD} --shading flat --no-antialias --radius 0.2 --color z --camera xz --axes -s 240x200`,
};

/** These cases have hashes alone. */
export const LATER_CASES = {
  spheres: `${CLOUD} --radius size --color group -s 200x160`,
  'large-spheres': `${CLOUD} --radius 0.9 --color mass --camera 200,-35 --up y --background #102030 -s 256`,
  orbit: '-i inputs/crystal.dump --orbit 7 --start 1 --label --legend -s 240x200',
  lattice: '-i inputs/crystal.dump --camera 45,0 --radius 1.9 --frames 1 -s 160',
  molecules: '-i inputs/water.xyz --background transparent --label -s 160',
  isosurface: 'isosurface -i inputs/ring.nrrd --iso 160 -s 160x120',
  'open-isosurface': 'isosurface -i inputs/ring.nrrd --iso 100 --start 2 --color teal --background none -s 128',
  gyroid: 'isosurface --scene gyroid --resolution 24 --camera 10,50 --up y -s 120x150',
  layers: `${FLAT} --legend --layer --aggregate count --layer --where mass>2 --color group --radius 3px -s 200x120`,
  panels: `${CLOUD} --facet group --radius size --color mass --legend -s 240x160`,
  'solid-cloud': `${CLOUD} --style solid --radius size --color group --shadows -s 80x60`,
  'solid-glass': `${CLOUD} --style solid --radius size --color mass --alpha 0.5 --background transparent -s 64`,
  'solid-crystal':
    '-i inputs/crystal.dump --style solid --perspective --tripod --orbit 7 --start 1 --frames 1 -s 128x64',
  'solid-sticks': '-i inputs/water.xyz --style ball-and-stick -s 64',
  'aggregate-mean': `${CLOUD} --aggregate mean:mass --perspective --color-scale equalize -s 48`,
  'aggregate-smoothed': `${CLOUD} --aggregate sum:mass --smoothing size --legend -s 200x120`,
  'aggregate-mix': `${FLAT} --aggregate by:group --smoothing auto --background transparent -s 96`,
};

export const argumentsOf = (name, out) => [
  ...(CASES[name] ?? LATER_CASES[name]).split(' '),
  '-q',
  '-r',
  'gpu',
  '-o',
  out,
];

export const hashOf = ({ pixels }) => createHash('sha256').update(pixels).digest('hex');
