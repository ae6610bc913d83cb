/** Gives a trajectory of positions the names, elements and bonds of another file. */
import { inputError } from '../../core/errors.js';
import { isRising, placesIn, stableOrder } from '../../core/order.js';
import { counted } from '../../core/words.js';
import { isLabels, type Column, type Numbers } from '../column.js';
import { findField, isNumeric, type Field } from '../field.js';
import { selectRows, type Frame } from '../frame.js';
import type { Trajectory } from '../trajectory.js';
import { onlyColumns, withFields } from './operator.js';

/** These columns belong to the moment at which the topology was written. */
const MOMENTARY = /^([vfi]?[xyz]|[xyz](s|u|su))$/i;

export async function withTopology(source: Trajectory, topology: Trajectory): Promise<Trajectory> {
  const sourceFields = source.schema.fields;
  const idOf = (fields: readonly Field[]) => [findField(fields, 'id')].find(isNumeric);
  const sourceId = idOf(sourceFields);
  const topologyId = idOf(topology.schema.fields);
  const taken = topology.schema.fields.filter(
    ({ name, kind }) => kind !== 'other' && !MOMENTARY.test(name) && !findField(sourceFields, name),
  );
  const stored = (await topology.frame(
    0,
    new Map([...taken, ...(topologyId ? [topologyId] : [])].map((field) => [field, 'any'])),
  )) as Frame;
  const ids = topologyId && (stored.columns.get(topologyId) as Numbers);
  // A trajectory with no ids of its own has its atoms in the order of the ids.
  const whole = ids ? await selectRows(stored, stableOrder(ids)) : stored;
  const rowsById =
    ids && sourceId && new Map(Array.from(whole.columns.get(topologyId) as Numbers, (id, row) => [id, row]));
  const fields = new Map<Field, Field>(taken.map((field) => [{ ...field, isConstant: true }, field]));
  for (const warning of topology.warnings) source.warnings.add(warning);

  function inOrderOf(frame: Frame): Promise<Frame> | Frame {
    const frameIds = sourceId && frame.columns.get(sourceId);
    if (!frameIds || isLabels(frameIds)) return whole;
    // A topology with no ids has its atoms in the order of the ids too, and LAMMPS writes them in any order.
    if (!rowsById) return isRising(frameIds) ? whole : selectRows(whole, placesIn(stableOrder(frameIds)));
    const rowOf = (id: number) => {
      const row = rowsById.get(id);
      if (row === undefined) throw inputError(`${topology.name} has no atom with the id ${id}`);
      return row;
    };
    return selectRows(whole, Uint32Array.from(frameIds, rowOf));
  }

  const { nature = source.schema.nature, defaults, hasAllBonds = source.schema.hasAllBonds } = topology.schema;
  const notes = [...source.schema.notes, `topology from ${topology.name}`];
  return {
    ...source,
    schema: {
      ...source.schema,
      nature,
      hasAllBonds,
      hasBeads: topology.schema.hasBeads,
      needsElements: topology.schema.needsElements ?? source.schema.needsElements,
      defaults: { ...source.schema.defaults, ...defaults },
      notes,
      fields: [...sourceFields, ...fields.keys()],
    },
    async frame(index, wanted) {
      const request = new Map([...wanted].filter(([field]) => !fields.has(field)));
      const frame = await source.frame(index, withFields(request, sourceId ? [sourceId] : []));
      if (!frame) return undefined;
      if (frame.count !== whole.count)
        throw inputError(
          `${topology.name} has ${counted(whole.count, 'atom')}, and ${index > 0 ? `frame ${index} of ` : ''}${source.name} has ${frame.count.toLocaleString('en')}`,
        );
      const { columns, bonds = frame.bonds } = await inOrderOf(frame);
      const added = [...fields].map(([field, original]) => [field, columns.get(original) as Column] as const);
      return onlyColumns({ ...frame, bonds, columns: new Map([...frame.columns, ...added]) }, wanted);
    },
  };
}
