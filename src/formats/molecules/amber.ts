/** AMBER's NetCDF trajectories and restarts, with any other variables that there are for each atom. */
import { inputError } from '../../core/errors.js';
import { vectorAt } from '../../core/vector.js';
import type { Column, Numbers } from '../../data/column.js';
import { elementOfNumber } from '../../data/elements.js';
import { statedCell } from '../../data/frame.js';
import { arrayAt, cutShort } from '../binary.js';
import { frameOf, spellTime, textColumn, vectorSources } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { readNetcdfHeader, unpackValues, type Variable } from './netcdf.js';

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const { variables, program, records, recordBytes } = await readNetcdfHeader(file);
  const coordinates = variables.get('coordinates');
  if (coordinates?.shape.length !== 2 || !(coordinates.shape[0] > 0 && coordinates.shape[1] === 3))
    throw inputError(
      'it is NetCDF with no coordinates of atoms: save a table of its variables as Parquet, as xarray.open_dataset(FILE).to_dataframe() gives one',
    );
  const [count] = coordinates.shape;
  const all = [...variables.values()];
  const recordsStart = Math.min(...all.flatMap(({ isRecorded, start }) => (isRecorded ? [start] : [])));
  const perAtom = [...variables].filter(
    ([, { dimensions, shape }]) =>
      dimensions.at(-shape.length) === coordinates.dimensions.at(-2) && shape.length > 0 && shape.length <= 2,
  );

  for (let frame = 0; frame < (coordinates.isRecorded ? records : 1); frame++) {
    if (coordinates.isRecorded && !(await file.reaches(recordsStart + (frame + 1) * recordBytes))) {
      if (records < Infinity || frame === 0) cutShort(frame, options);
      return;
    }
    const read = async ({ start, isRecorded, shape: [rows = 1, width = 1], type, attributes }: Variable) => {
      const at = start + (isRecorded ? frame * recordBytes : 0);
      const columns = await arrayAt(file, at, { count: rows, width, type }, options);
      return columns.map((values) => unpackValues(values, (name) => attributes.get(name)));
    };
    const small = async (name: string) => {
      const variable = variables.get(name);
      return variable && variable.shape.length < 2 && (variable.shape.at(0) ?? 1) <= 3
        ? [...(await read(variable))[0]]
        : [];
    };
    const [lengths, angles, origin, time] = await Promise.all(
      ['cell_lengths', 'cell_angles', 'cell_origin', 'time'].map(small),
    );
    const box = lengths.length === 3 ? statedCell([...lengths, ...angles]) : undefined;
    const cell = box && origin.length === 3 ? { ...box, origin: vectorAt(origin, 0) } : box;
    const sources = perAtom.flatMap(([name, variable]) =>
      vectorSources(name, variable.shape.at(1) ?? 1, () => read(variable)),
    );
    // ASE's types are atomic numbers.
    const types = program === 'ASE' ? variables.get('atom_types') : undefined;
    if (types) sources.push({ name: 'element', kind: 'text', load: async () => symbolsOf((await read(types))[0]) });
    yield frameOf(
      { format: 'AMBER NetCDF', nature: 'atoms', hasFixedRows: true, count, cell, time: time.map(spellTime).at(0) },
      sources,
    );
  }
}

function symbolsOf(atomicNumbers: Numbers): Column {
  return textColumn(Array.from(atomicNumbers, elementOfNumber));
}
