import { isLabels, type Column, type Labels, type Numbers } from './column.js';
import type { Frame } from './frame.js';

export const textAt = ({ codes, labels }: Labels, row: number) => labels[codes[row]] ?? '';

/** One frame's columns by name. A column that the file lacks has no values. */
export class Atoms {
  readonly symbols: Labels;
  readonly names: Labels;
  readonly resnames: Labels;
  /** The first row of each atom's residue. */
  readonly residues: Uint32Array;
  private noTexts: Labels | undefined;

  constructor(
    readonly count: number,
    private readonly column: (name: string) => Column | undefined,
  ) {
    this.symbols = this.texts('element');
    this.names = this.texts(column('name') ? 'name' : 'typelabel');
    this.resnames = this.texts('resname');
    this.residues = this.findResidues();
  }

  static of({ count, columns }: Frame): Atoms {
    return new Atoms(count, (name) => [...columns].find(([field]) => field.name.toLowerCase() === name)?.[1]);
  }

  texts(name: string): Labels {
    const column = this.column(name);
    if (column && isLabels(column)) return column;
    return (this.noTexts ??= { codes: new Int32Array(this.count).fill(-1), labels: [] });
  }

  numbers(name: string): Numbers | undefined {
    const column = this.column(name);
    return column && !isLabels(column) ? column : undefined;
  }

  isAlone(row: number): boolean {
    return this.resnames.codes[row] >= 0 && this.residues[row] === row && this.residues[row + 1] !== row;
  }

  /** The row after the last of the residue that starts at `first`. */
  endOf(first: number): number {
    let end = first + 1;
    while (this.residues[end] === first) end++;
    return end;
  }

  /** Gives a function that finds a residue's first atom of a name, or −1. Old files write * for a prime. */
  finder(...names: string[]): (residue: number) => number {
    const isNamed = this.names.labels.map((label) => names.includes(label.replace('*', "'")));
    return (residue) => {
      for (let row = residue; this.residues[row] === residue; row++) if (isNamed[this.names.codes[row]]) return row;
      return -1;
    };
  }

  private findResidues(): Uint32Array {
    const residues = new Uint32Array(this.count);
    const ids = this.numbers('resid');
    const chains = this.texts('chain').codes;
    const conformers = this.texts('altloc').codes;
    const kinds = this.resnames.codes;
    const names = this.names.codes;
    const isNitrogen = this.names.labels.map((label) => label === 'N');
    for (let row = 1; ids && row < this.count; row++) {
      // A residue's conformers may be different amino acids.
      const isSameKind = kinds[row] === kinds[row - 1] || conformers[row] >= 0;
      const isSame = Object.is(ids[row], ids[row - 1]) && chains[row] === chains[row - 1] && isSameKind;
      // Inserted residues, as 52 and 52A, share a number.
      const startsAgain = isNitrogen[names[row]] && names[row] === names[residues[row - 1]] && conformers[row] < 0;
      residues[row] = isSame && !startsAgain ? residues[row - 1] : row;
    }
    return residues;
  }
}
