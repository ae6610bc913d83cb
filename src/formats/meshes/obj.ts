/** Spells meshes as the text of an OBJ file. A large mesh is spelled on all cores. */
import { spans } from '../../core/math.js';
import { readAhead } from '../../core/pace.js';
import { onWorker, POOL, task } from '../../core/parallel.js';
import type { Mesh, NamedMesh } from '../../data/mesh.js';

const LINES_PER_CHUNK = 2 ** 14;
/** Fewer lines are spelled before threads would have started. */
const LEAST_PARALLEL_LINES = 2 ** 16;

const SPELLINGS = {
  // Nine digits bring any float32 back exactly.
  v: (value: number) => Number(value.toPrecision(9)),
  vn: (value: number) => value.toFixed(5),
  f: (vertex: number) => `${vertex}//${vertex}`,
};

type Keyword = keyof typeof SPELLINGS;
type Values = Float32Array | Uint32Array;

/** Returns a line for each three values, with `base` added to each. */
export const spellLines = task(import.meta.url, 'spellLines', (keyword: Keyword, values: Values, base?: number) => {
  const spell = (at: number) => SPELLINGS[keyword](base === undefined ? values[at] : base + values[at]);
  let text = '';
  for (let at = 0; at < values.length; at += 3) text += `${keyword} ${spell(at)} ${spell(at + 1)} ${spell(at + 2)}\n`;
  return new TextEncoder().encode(text);
});

function linesOf(keyword: Keyword, values: Values, base?: number): AsyncGenerator<Uint8Array> {
  const chunks = spans(values.length, 3 * LINES_PER_CHUNK);
  const isParallel = values.length >= 3 * LEAST_PARALLEL_LINES && POOL.size > 1;
  async function spellChunk(index: number) {
    if (index >= chunks.length) return undefined;
    const { first, count } = chunks[index];
    const some = values.slice(first, first + count);
    return isParallel ? onWorker(spellLines, [keyword, some, base]) : spellLines.run(keyword, some, base);
  }
  return readAhead(spellChunk, () => (isParallel ? 2 * POOL.size : 1));
}

export async function* obj(
  parts: readonly (Mesh & Partial<Pick<NamedMesh, 'name'>>)[],
): AsyncGenerator<string | Uint8Array> {
  if (parts[0].space) yield `# SPACE=${parts[0].space}\n`;
  let firstVertex = 1;
  for (const { name, positions, normals, indices } of parts) {
    if (name !== undefined) yield `o ${name.replace(/\s/g, '_')}\n`;
    yield* linesOf('v', positions);
    yield* linesOf('vn', normals);
    yield* linesOf('f', indices, firstVertex);
    firstVertex += positions.length / 3;
  }
}
