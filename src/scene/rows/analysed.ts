/** Adds an analysis's column to a trajectory, with its counts and its check. */
import type { Analysis, AnalysisResult, AnalysedRows } from '../../compute/analyses/analysis.js';
import { inputError } from '../../core/errors.js';
import { countUnusable } from '../../core/range.js';
import { compareResults, type StageCheck } from '../../core/stages.js';
import { Atoms } from '../../data/atoms.js';
import { arrayOf, isLabels, rowsWhere, type Column, type Numbers } from '../../data/column.js';
import { findField, withColumnHint, type Field } from '../../data/field.js';
import { selectRows, type Frame } from '../../data/frame.js';
import { applyOperator, withFields } from '../../data/operators/operator.js';
import type { Trajectory } from '../../data/trajectory.js';
import { backendOn, referenceBackend, type Backend } from '../../gpu/backend.js';
import type { RowOptions } from './row-options.js';
import { spaceOf, type RowSpace } from './space.js';

/** An analysis as an expression uses it. */
export interface Use {
  readonly analysis: Analysis;
  readonly name: string;
  readonly distance: number;
  readonly test?: Field;
}

/** Frames are read many at a time, and each search takes much of the GPU's memory. */
const MOST_AT_ONCE = 2;

function inputsOf(source: Trajectory, { analysis, name, test }: Use, space: RowSpace | undefined): Field[] {
  const { fields } = source.schema;
  const missing = analysis.needs?.find((needed) => !findField(fields, needed));
  if (missing !== undefined) {
    const problem = `${name} needs a column called ${missing}, which ${source.name} lacks: --topology can take it from a PDB, GRO or PSF file`;
    throw inputError(withColumnHint(fields, '', problem));
  }
  if (space && space.fields.length < (analysis.dimensions ?? 0))
    throw inputError(`${name} needs positions in 3-D: --z names the third column`);
  const named = (analysis.reads ?? []).flatMap((column) => findField(fields, column) ?? []);
  return [...named, ...(space?.fields ?? []), ...(test ? [test] : [])];
}

/** Returns the rows that have a position, or undefined if all have. */
function placedRows(axes: readonly Numbers[]): Uint32Array | undefined {
  if (axes.every((values) => countUnusable(values, -Infinity) === 0)) return undefined;
  return rowsWhere(axes[0].length, (row) => axes.every((values) => Number.isFinite(values[row])));
}

/** Spreads the values of some rows over a column of `count` rows. The other rows get no value. */
function spread(column: Column, rows: Uint32Array, count: number): Column {
  const values = arrayOf(column);
  const all = isLabels(column) ? new Int32Array(count).fill(-1) : new Float64Array(count).fill(NaN);
  rows.forEach((row, place) => (all[row] = values[place]));
  return all instanceof Int32Array ? { ...(column as Exclude<Column, Numbers>), codes: all } : all;
}

export function withAnalysis(source: Trajectory, use: Use, options: RowOptions): Trajectory {
  const { analysis, name, distance, test } = use;
  const space = analysis.dimensions && spaceOf(source, options);
  const inputs = inputsOf(source, use, space);
  const field: Field = { ...analysis.field, name, isDerived: true, isExtra: true };
  const counts = new Map<number, NonNullable<AnalysisResult['counts']>>();
  const lanes = Array.from({ length: MOST_AT_ONCE }, (): Promise<unknown> => Promise.resolve());
  const read = async (index: number) => (await source.frame(index, withFields(new Map(), inputs))) as Frame;
  const renderer = async () => (analysis.isOnRenderer && (await options.backend?.())) || backendOn(undefined);
  let first: Promise<AnalysedRows> | undefined;

  async function subjectOf(whole: Frame, backend: Backend): Promise<AnalysedRows & { rows?: Uint32Array }> {
    const rows = space && placedRows(space.axesIn(whole));
    const frame = rows ? await selectRows(whole, rows) : whole;
    let atoms: Atoms | undefined;
    return {
      count: frame.count,
      rows,
      get atoms() {
        return (atoms ??= Atoms.of(frame));
      },
      axes: space?.axesIn(frame) ?? [],
      isOneSpace: space?.isOneSpace ?? true,
      cell: space?.cellIn(frame),
      distance,
      test: test && (frame.columns.get(test) as Numbers),
      backend,
      signal: options.signal,
      first: () => (first ??= read(0).then((opening) => subjectOf(opening, backend))),
    };
  }

  async function analyse(frame: Frame, backend: Backend): Promise<AnalysisResult> {
    const subject = await subjectOf(frame, backend);
    const none = field.kind === 'text' ? { codes: new Int32Array(0), labels: [] } : new Float64Array(0);
    const found = subject.count > 0 ? await (await analysis.load())(subject) : { column: none };
    return subject.rows ? { ...found, column: spread(found.column, subject.rows, frame.count) } : found;
  }

  async function check(index: number): Promise<StageCheck[]> {
    const frame = await read(index);
    const listsBy = async (backend: Backend) => {
      const { column } = await analyse(frame, backend);
      return [{ noun: 'row', width: 1, values: arrayOf(column) }];
    };
    const expected = {
      stage: name,
      method: 'every row, in float64 on the CPU',
      lists: await listsBy(referenceBackend()),
    };
    return [compareResults(expected, { lists: await listsBy(await renderer()) })];
  }

  const analysed = applyOperator(source, {
    field,
    needs: (wanted) => (wanted.has(field) ? inputs : []),
    async apply(frame, index, wanted) {
      if (!wanted.has(field)) return frame;
      const turn = lanes[index % MOST_AT_ONCE].then(async () => analyse(frame, await renderer()));
      lanes[index % MOST_AT_ONCE] = turn.catch(() => undefined);
      const found = await turn;
      if (found.counts) counts.set(index, found.counts);
      return { ...frame, columns: new Map([...frame.columns, [field, found.column]]) };
    },
  });
  return {
    ...analysed,
    tallies: new Map([...(source.tallies ?? []), [name, counts]]),
    check: async (index) => [
      ...((await source.check?.(index)) ?? []),
      ...(analysis.isOnRenderer ? await check(index) : []),
    ],
  };
}
