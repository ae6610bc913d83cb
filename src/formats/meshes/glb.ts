/** Meshes as GLB. The arrays go to the file as they are, where a general writer would copy them several times. */
import { inputError } from '../../core/errors.js';
import { roundUp } from '../../core/math.js';
import { boundsOf, type Mesh, type NamedMesh } from '../../data/mesh.js';

/** glTF is in metres, with y up and the front towards z. These are the signs of a scan's x and y, as its x and z. */
const GLTF_SIGNS = { RAS: [-1, 1], LAS: [1, 1], LPS: [1, -1] };

/** The least unit, in metres, that is converted. Smaller ones are kept, since no viewer shows a thing that is nanometres wide. */
const LEAST_GLTF_UNIT = 1e-3;

/** glTF's codes for types, kinds of buffer and chunks. */
const FLOAT = 5126;
const UNSIGNED_INT = 5125;
const ARRAY_BUFFER = 34962;
const ELEMENT_ARRAY_BUFFER = 34963;
const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

function turned(values: Float32Array, space: Mesh['space'], scale: number): Float32Array {
  const [left, front] = space ? GLTF_SIGNS[space] : [1, 1];
  const [up, forward] = space ? [2, 1] : [1, 2];
  const results = new Float32Array(values.length);
  for (let at = 0; at < values.length; at += 3) {
    results[at] = scale * left * values[at];
    results[at + 1] = scale * values[at + up];
    results[at + 2] = scale * front * values[at + forward];
  }
  return results;
}

function inGltfSpace({ positions, normals, indices, space, metres = 1 }: Mesh): Mesh {
  // LAS is left-handed.
  const wound = space === 'LAS' ? indices.slice() : indices;
  for (let at = 0; space === 'LAS' && at < indices.length; at += 3) {
    wound[at + 1] = indices[at + 2];
    wound[at + 2] = indices[at + 1];
  }
  return {
    positions: turned(positions, space, metres < LEAST_GLTF_UNIT ? 1 : metres),
    normals: turned(normals, space, 1),
    indices: wound,
  };
}

const toLinear = (level: number) => (level < 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);

function materialOf({ name, color }: Partial<NamedMesh>) {
  const baseColorFactor = color && [...color.slice(0, 3).map(toLinear), color[3]];
  return {
    name,
    doubleSided: true,
    alphaMode: color && color[3] < 1 ? 'BLEND' : 'OPAQUE',
    pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.6, baseColorFactor },
  };
}

/** Returns the file's bytes, in order. Each part is a node with one mesh and one material. */
export function glb(parts: readonly (Mesh & Partial<NamedMesh>)[]): NodeJS.ArrayBufferView[] {
  const meshes = parts.map((part) => ((part.space ?? part.metres) ? inGltfSpace(part) : part));
  const arrays = meshes.flatMap(({ positions, normals, indices }) => [positions, normals, indices]);
  let binaryBytes = 0;
  const bufferViews = arrays.map((array) => {
    const target = array instanceof Uint32Array ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER;
    const view = { buffer: 0, byteOffset: binaryBytes, byteLength: array.byteLength, target };
    binaryBytes += array.byteLength;
    return view;
  });
  if (binaryBytes > 2 ** 31) throw inputError('the mesh is over the limit of 2 GiB for GLB: write PLY');
  const accessors = meshes.flatMap(({ positions, indices }, i) => {
    const vectors = { type: 'VEC3', componentType: FLOAT, count: positions.length / 3 };
    const { min, max } = boundsOf(positions);
    if (![...min, ...max].every(Number.isFinite)) throw inputError('GLB cannot hold a vertex that is NaN or infinite');
    return [
      { ...vectors, bufferView: 3 * i, min, max },
      { ...vectors, bufferView: 3 * i + 1 },
      { type: 'SCALAR', componentType: UNSIGNED_INT, count: indices.length, bufferView: 3 * i + 2 },
    ];
  });
  const text = JSON.stringify({
    asset: { version: '2.0', generator: 'Flurry' },
    scene: 0,
    scenes: [{ nodes: [...parts.keys()] }],
    nodes: parts.map(({ name = 'isosurface' }, mesh) => ({ name, mesh })),
    meshes: parts.map(({ name }, i) => ({
      name,
      primitives: [{ attributes: { POSITION: 3 * i, NORMAL: 3 * i + 1 }, indices: 3 * i + 2, material: i }],
    })),
    materials: parts.map(materialOf),
    accessors,
    bufferViews,
    buffers: [{ byteLength: binaryBytes }],
  });
  const json = Buffer.alloc(roundUp(Buffer.byteLength(text), 4), ' ');
  json.write(text);
  const header = Uint32Array.of(MAGIC, 2, 28 + json.length + binaryBytes, json.length, JSON_CHUNK);
  return [header, json, Uint32Array.of(binaryBytes, BINARY_CHUNK), ...arrays];
}
