/** The columns of ATOM and HETATM records, as the standard has them and as programs bend them. */
import { isStandardResidue } from '../../data/atom-identity.js';
import { LabelSet, type Labels } from '../../data/column.js';
import { symbolOf } from '../../data/elements.js';
import type { FixedColumns, FixedRows, FieldSpan } from './fixed-rows.js';

export const SERIAL: FieldSpan = [6, 11];
export const RESIDUE_NUMBER: FieldSpan = [21, 27];
const NAME: FieldSpan = [12, 16];

/** GROMACS's and CHARMM's names for states of an amino acid, whose fourth letter is no part of the chain. */
const LONG_RESIDUES = /^(LYS[HN]|ARGN|AS[PN][HP1]|GL[UN][HP]|HIS[ABDEH12]|CYS[H12G]|[NC][A-Z]{3}|TIP.|SPCE|SWM.|OPC3)$/;

export interface PdbDialect {
  /** OpenMM counts on in hexadecimal from A000, where the others use hybrid-36. */
  isHexadecimal: boolean;
  /** AutoDock's PDBQT has a charge and a type of its own in place of the element. */
  isAutoDock: boolean;
}

/** Hybrid-36 goes on from 9999 with A000 to ZZZZ, and then a000 to zzzz. */
function parseCounter(text: string, { isHexadecimal }: PdbDialect): number {
  if (!/^([A-Z][A-Z\d]+|[a-z][a-z\d]+)$/.test(text)) return Number(text || NaN);
  const base = isHexadecimal ? 16 : 36;
  const perLetter = base ** (text.length - 1);
  return 10 ** text.length + parseInt(text, base) + (text >= 'a' ? 16 : -10) * perLetter;
}

/** Returns whether column 21 is the first letter of a chain, and not the fourth of a residue. */
function hasWideChains(rows: FixedRows): boolean {
  return rows
    .texts([17, 22], (text) => text)
    .labels.some(
      (text) =>
        /^..\S\S\S$/.test(text) && isStandardResidue(text.slice(0, 3).trim()) && !LONG_RESIDUES.test(text.slice(0, 4)),
    );
}

/** AutoDock's types add a letter for hydrogen bonds, and call aromatic carbon A. */
function autoDockSymbol(type: string): string {
  if (type === 'A' || /^CG\d$/.test(type)) return 'C';
  return /^([NOS]A|[NOH]S|HD)$/.test(type) ? type[0] : type;
}

/**
 * Returns each atom's element. If none is stated, the name's first two columns give it, in a file that sets one-letter
 * symbols to the right.
 */
function statedElements(rows: FixedRows, { isAutoDock }: PdbDialect): Labels {
  if (isAutoDock) return rows.texts([77, 80], (text) => autoDockSymbol(text.trim()));
  const stated = rows.texts([76, 78], (text) => symbolOf(text.trim()) ?? '');
  if (!stated.codes.includes(-1)) return stated;
  const names = rows.texts(NAME, (text) => text.padEnd(4));
  const symbols = names.labels.map((name) => (/^[A-Z]{2}. $/i.test(name) ? symbolOf(name.slice(0, 2)) : undefined));
  const isAligned = !names.labels.some((name) => /^[CHNOS]([ \d]|[BGW]).\s/.test(name) && !name.startsWith('HG'));
  if (!isAligned || !symbols.some(Boolean)) return stated;
  const residues = rows.texts([17, 21]);
  const areStandard = residues.labels.map(isStandardResidue);
  const set = new LabelSet();
  const codes = stated.codes.map((code, row) => {
    const aligned = areStandard[residues.codes[row]] ? undefined : symbols[names.codes[row]];
    const symbol = code >= 0 ? stated.labels[code] : aligned;
    // CHARMM's ions, such as SOD and CLA, have three letters.
    return symbol === undefined || (code < 0 && /^[A-Z]{3}/.test(names.labels[names.codes[row]]))
      ? -1
      : set.codeOf(symbol);
  });
  return { codes, labels: set.labels };
}

export function pdbColumns(dialect: PdbDialect): FixedColumns {
  const counter = (place: FieldSpan) => ({
    number: (rows: FixedRows) => rows.numbers(place, (text) => parseCounter(text, dialect)),
  });
  return {
    serial: counter(SERIAL),
    name: { text: (rows) => rows.texts(NAME) },
    altloc: { text: (rows) => rows.texts([16, 17]) },
    resname: { text: (rows) => rows.texts([17, hasWideChains(rows) ? 20 : 21]) },
    chain: { text: (rows) => rows.texts([hasWideChains(rows) ? 20 : 21, 22]) },
    resid: counter([22, 26]),
    x: { number: (rows) => rows.positions([30, 38], 'x') },
    y: { number: (rows) => rows.positions([38, 46], 'y') },
    z: { number: (rows) => rows.positions([46, 54], 'z') },
    occupancy: { number: (rows) => rows.numbers([54, 60]) },
    bfactor: { number: (rows) => rows.numbers([60, 66]) },
    ...(dialect.isAutoDock
      ? { charge: { number: (rows) => rows.numbers([66, 76]) } }
      : { segid: { text: (rows) => rows.texts([72, 76]) } }),
    element: { text: (rows) => statedElements(rows, dialect) },
    record: { text: (rows) => rows.texts([0, 6], (text) => text.toUpperCase().replace(/[\d ]/g, '')) },
  };
}
