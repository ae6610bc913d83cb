// Runs the manual's commands on small files that stand for the ones that it names.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Random } from '../../src/core/random.js';
import { workspace } from './cli.js';
import { crystal, peptide } from './structures.js';
import { lammpsFrame } from './tables.js';

export const PAGES = [
  'README.md',
  ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];

export const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

/** The words of each `render` command in a script, but for those that need more of the shell than quotes. */
export function commandsIn(script) {
  const lines = script
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((line) => line.startsWith('render ') && !/[$|{]/.test(line.replace(/'[^']*'/g, '')));
  const listing = `set -f; render() { printf '%s\\t' "$@" >&3; echo >&3; }; {\n:\n${lines.join('\n')}\n} 3>&1`;
  const listed = workspace().shell(listing).stdout.split('\n');
  return listed.filter(Boolean).map((line) => line.trim().split('\t'));
}

const NUMBERS = `x y umap1 umap2 distance delay fare flipper_length_mm bill_length_mm body_mass_g CST3 CD3E wind t
  value u v vx vy vz`.split(/\s+/);
const TEXTS = 'hub cluster sample species island storm series'.split(' ');

function table(numbers = NUMBERS) {
  const random = new Random(1);
  const rows = Array.from({ length: 240 }, (_, row) => [
    ...numbers.map(() => (0.1 + 3 * random.unit()).toFixed(3)),
    ...TEXTS.map((name, i) => `${name} ${Math.floor(row / (1 + i)) % 3}`),
    row % 2 ? 'CD14+ Monocyte' : 'B cell',
  ]);
  return [[...numbers, ...TEXTS, 'bulk_labels'], ...rows].join('\n');
}

/** A block of metal, placed so that each of the manual's filters keeps some of it. */
function dump() {
  const { points } = crystal('HCP', 4);
  const columns = 'id type x y z vx vy vz fx fy fz c_cna c_csp c_pe';
  const frame = (shift) =>
    points.map(([x, y, z], i) =>
      [i + 1, 1 + (i % 2), 2.55 * x + shift, 2.55 * y + 29, 2.55 * z + 5, 1, y, z, 1, 0, x, i % 3, i % 20, -3].join(
        ' ',
      ),
    );
  return [0, 0.1, 0.2]
    .map((shift) => lammpsFrame(columns, frame(shift), { box: 'pp pp pp\n0 20\n28 48\n0 24' }))
    .join('');
}

/** A helix with a ligand beside it, and a haem. */
function protein() {
  const helix = peptide(12, -57, -47);
  const beside = (residue, number, height) =>
    [0, 1, 2, 3, 4, 5].map((i) => [`C${i}`, residue, number, [helix[20][3][0] + 1.4 * i, helix[20][3][1] + height, 3]]);
  const atoms = [...helix, ...beside('XK2', 20, 3), ...beside('HEM', 21, 46)].map(
    ([name, residue, number, point], i) => {
      const record = residue === 'ALA' ? 'ATOM  ' : 'HETATM';
      const position = point.map((value) => (value + 10).toFixed(3).padStart(8)).join('');
      return `${record}${String(i + 1).padStart(5)}  ${name.padEnd(4)}${residue} A${String(number).padStart(4)}    ${position}`;
    },
  );
  return ['CRYST1   90.000   90.000   90.000  90.00  90.00  90.00 P 1', ...atoms, 'END\n'].join('\n');
}

/** A ball of 16³ samples, with `valueAt` each distance from its middle. */
function ball(valueAt, origin = '0,0,0', spacing = 1) {
  const samples = new Float32Array(16 ** 3).map((_, i) =>
    valueAt(Math.hypot((i % 16) - 7.5, (Math.floor(i / 16) % 16) - 7.5, Math.floor(i / 256) - 7.5)),
  );
  const place = `space: RAS\nspace origin: (${origin})\nspace directions: (${spacing},0,0) (0,${spacing},0) (0,0,${spacing})`;
  const header = `NRRD0004\ntype: float\ndimension: 3\nsizes: 16 16 16\nendian: little\nencoding: raw\n${place}\n\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(samples.buffer)]);
}

const WALL =
  'solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 3 0 0\nvertex 0 3 1\nendloop\nendfacet\nendsolid\n';

/** The first whose pattern matches an input's name stands for it. */
const STAND_INS = [
  [/frog|seg/, 'labels.nrrd', () => ball((r) => (r < 3 ? 13 : Number(r < 6)), '0,0,-1430', 21)],
  [/nii|mha|ct-folder/, 'ct.nrrd', () => ball((r) => Math.max(-1000, 2000 - 400 * r), '0,0,-1430', 21)],
  [/nrrd|mrc/, 'density.nrrd', () => ball((r) => 1 - r / 8)],
  [/\.stl/, 'wall.stl', () => WALL],
  [/pdb|gro|xtc|dcd|xyz/, 'protein.pdb', protein],
  [/dump|lammpstrj/, 'metal.dump', dump],
  [/parts/, 'parts', undefined],
  [/vtk|halo|galaxies|voids/, 'cloud.csv', () => table([...NUMBERS, 'z'])],
  [/./, 'table.csv', table],
];

const INPUT_FLAGS = ['-i', '--input', '--topology', '--queries', '--with', 'inspect'];
const SMALLER = {
  '--frames': '2',
  '--photons': '2000',
  '--count': '200',
  '--precision': '30%',
  '--event-count': '2',
  '--map-size': '3,3,3',
};

/** An empty folder with the manual's scene files, and a function that runs one of its commands there, at a small size. */
export function manualWorkspace() {
  const { path, render } = workspace();
  symlinkSync(resolve('examples'), path('examples'));
  mkdirSync(path('parts'));
  for (const [, name, make] of STAND_INS) writeFileSync(path(make ? name : 'parts/a.csv'), (make ?? table)());
  const standIn = (name) => (existsSync(path(name)) ? name : STAND_INS.find(([pattern]) => pattern.test(name))[1]);
  for (const [name, page] of Object.entries({ 'pocket.json': 'docs/scenes.md', 'slices.json': 'docs/volumes.md' })) {
    const scene = JSON.parse(blocks(page, 'json')[0], (key, value) => (key === 'input' ? standIn(value) : value));
    writeFileSync(path(name), JSON.stringify(scene));
  }
  writeFileSync(path('mine.wgsl'), blocks('docs/animation.md', 'wgsl')[0]);

  return (words) => {
    const args = words.map((word, i) => {
      const flag = words[i - 1];
      // Only AnnData has a colour of its own to name.
      if (/h5ad$/.test(word) && words.includes('--names')) return resolve('fixtures/formats/dense.h5ad');
      if (INPUT_FLAGS.includes(flag) && !word.startsWith('-')) return standIn(word);
      return SMALLER[flag] ?? (/^(--size|-s)$/.test(flag) ? '400x240' : word);
    });
    const lacks = (pattern) => !words.some((word) => pattern.test(word));
    const added = [
      /^(-|isosurface|photons)/.test(words[0]) && lacks(/^(--size|-s|--print-size)$/) && ['--size', '240'],
      words.includes('--orbit') && lacks(/^--frames$/) && ['--frames', '2'],
      words[0] === 'isosurface' && words.includes('--scene') && ['--resolution', '12'],
      words[0] === 'photons' && words.includes('--scene') && lacks(/^--(photons|precision)$/) && ['--photons', '2000'],
    ];
    return render(args.toSpliced(Number(!words[0].startsWith('-')), 0, ...added.filter(Boolean).flat()));
  };
}
