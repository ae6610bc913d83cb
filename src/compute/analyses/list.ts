/** Every analysis, by the name that expressions know it by. */
import type { Analysis } from './analysis.js';
import { RESIDUE_COLUMNS, SECONDARY_COLORS, STRUCTURE_COLORS } from './names.js';

const NUMBER = { kind: 'number' } as const;
const QUANTITY = { kind: 'number', isQuantity: true } as const;
const OF_RESIDUES = { needs: ['resname', 'resid', 'name'], reads: [...RESIDUE_COLUMNS, 'ion'] };
const SEARCHING = { dimensions: 2, isOnRenderer: true } as const;

const selection = (name: 'protein' | 'nucleic' | 'water' | 'ion' | 'ligand'): Analysis => ({
  usage: name,
  field: NUMBER,
  ...OF_RESIDUES,
  load: async () => (await import('./selections.js')).ofKind(name),
});

export const ANALYSES: readonly Analysis[] = [
  ...(['protein', 'nucleic', 'water', 'ion', 'ligand'] as const).map(selection),
  { usage: 'polymer', field: NUMBER, ...OF_RESIDUES, load: async () => (await import('./selections.js')).polymer },
  { usage: 'backbone', field: NUMBER, ...OF_RESIDUES, load: async () => (await import('./selections.js')).backbone },
  {
    usage: 'residue(TEST)',
    field: NUMBER,
    needs: ['resid'],
    reads: RESIDUE_COLUMNS,
    load: async () => (await import('./selections.js')).residue,
  },
  { usage: 'within(R, TEST)', field: NUMBER, ...SEARCHING, load: async () => (await import('./nearby.js')).within },
  {
    usage: 'secondary',
    field: { kind: 'text', categories: Object.entries(SECONDARY_COLORS) },
    ...OF_RESIDUES,
    dimensions: 3,
    load: async () => (await import('./secondary.js')).secondary,
  },
  {
    usage: 'structure',
    field: { kind: 'text', categories: Object.entries(STRUCTURE_COLORS) },
    ...SEARCHING,
    dimensions: 3,
    load: async () => (await import('./structure.js')).structure,
  },
  {
    usage: 'centrosymmetry',
    field: QUANTITY,
    ...SEARCHING,
    dimensions: 3,
    load: async () => (await import('./centrosymmetry.js')).centrosymmetry,
  },
  {
    usage: 'coordination(R[, TEST])',
    field: QUANTITY,
    ...SEARCHING,
    load: async () => (await import('./nearby.js')).coordination,
  },
  {
    usage: 'cluster(R[, TEST])',
    field: NUMBER,
    ...SEARCHING,
    load: async () => (await import('./clusters.js')).cluster,
  },
  {
    usage: 'clustersize(R[, TEST])',
    field: QUANTITY,
    ...SEARCHING,
    load: async () => (await import('./clusters.js')).clusterSize,
  },
  {
    usage: 'displacement',
    field: QUANTITY,
    reads: ['id', 'xu', 'yu', 'zu', 'ix', 'iy', 'iz'],
    dimensions: 2,
    load: async () => (await import('./displacement.js')).displacement,
  },
  { usage: 'density', field: QUANTITY, ...SEARCHING, load: async () => (await import('./density.js')).density },
];

/** Finds an analysis by its name. `isCall` says that the name has arguments after it. */
export function findAnalysis(name: string, isCall: boolean): Analysis | undefined {
  const start = name.toLowerCase();
  return ANALYSES.find(({ usage }) => (isCall ? usage.startsWith(`${start}(`) : usage === start));
}

/** Whether an option's text is an analysis, as "structure" and "cluster(3)" are. */
export function namesAnalysis(text: string): boolean {
  const [, name = '', call] = /^\s*(\w+)\s*(\(.*\))?\s*$/s.exec(text) ?? [];
  return findAnalysis(name, Boolean(call)) !== undefined;
}

/** Whether expressions with these words may use an analysis that measures between rows. */
export function mentionsAnalysis(words: readonly string[]): boolean {
  return words.some((word) => findAnalysis(word.replace('(', ''), word.endsWith('('))?.dimensions);
}
