/** Meshes as binary PLY, binary STL, OBJ and GLB. */
import { dirname, extname } from 'node:path';
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { faceNormal, type Mesh } from '../../data/mesh.js';
import { unit } from '../../core/vector.js';
import { makeFolder, writeWhole } from '../files.js';

const ITEMS_PER_CHUNK = 2 ** 15;

/** Records of one size, a chunk at a time, so that a file never has to fit in memory. */
function* records(
  count: number,
  bytes: number,
  put: (view: DataView, at: number, item: number) => void,
): Generator<Uint8Array> {
  for (const chunk of spans(count, ITEMS_PER_CHUNK)) {
    const view = new DataView(new ArrayBuffer(chunk.count * bytes));
    for (let i = 0; i < chunk.count; i++) put(view, i * bytes, chunk.first + i);
    yield new Uint8Array(view.buffer);
  }
}

function putVector(view: DataView, at: number, values: ArrayLike<number>, index: number): void {
  for (let axis = 0; axis < 3; axis++) view.setFloat32(at + 4 * axis, values[3 * index + axis], true);
}

function* ply({ positions, normals, indices }: Mesh): Generator<Uint8Array | string> {
  const properties = ['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}\n`).join('');
  yield `ply\nformat binary_little_endian 1.0\nelement vertex ${positions.length / 3}\n${properties}`;
  yield `element face ${indices.length / 3}\nproperty list uchar int vertex_indices\nend_header\n`;
  yield* records(positions.length / 3, 24, (view, at, vertex) => {
    putVector(view, at, positions, vertex);
    putVector(view, at + 12, normals, vertex);
  });
  yield* records(indices.length / 3, 13, (view, at, triangle) => {
    view.setUint8(at, 3);
    for (let corner = 0; corner < 3; corner++) view.setInt32(at + 1 + 4 * corner, indices[3 * triangle + corner], true);
  });
}

function* stl(mesh: Mesh): Generator<Uint8Array | string> {
  const triangles = mesh.indices.length / 3;
  yield 'Flurry isosurface'.padEnd(80);
  yield* records(1, 4, (view) => view.setUint32(0, triangles, true));
  yield* records(triangles, 50, (view, at, triangle) => {
    putVector(
      view,
      at,
      unit(faceNormal(mesh, triangle)).map((value) => value || 0),
      0,
    );
    for (let corner = 0; corner < 3; corner++)
      putVector(view, at + 12 + 12 * corner, mesh.positions, mesh.indices[3 * triangle + corner]);
  });
}

function* obj({ positions, normals, indices }: Mesh): Generator<string> {
  // Nine digits bring any float32 back exactly.
  const lists = [
    ['v', positions, (value: number) => Number(value.toPrecision(9))],
    ['vn', normals, (value: number) => value.toFixed(5)],
    ['f', indices, (index: number) => `${index + 1}//${index + 1}`],
  ] as const;
  for (const [keyword, values, spell] of lists) {
    for (const { first, count } of spans(values.length / 3, ITEMS_PER_CHUNK)) {
      const line = (at: number) =>
        `${keyword} ${spell(values[at])} ${spell(values[at + 1])} ${spell(values[at + 2])}\n`;
      yield Array.from({ length: count }, (_, i) => line(3 * (first + i))).join('');
    }
  }
}

/** glTF is in metres, with y up and the front towards z. These are the signs of a scan's x and y, as its x and z. */
const GLTF_SIGNS = { RAS: [-1, 1], LAS: [1, 1], LPS: [1, -1] };

function inGltfSpace({ positions, normals, indices, space, metres = 1 }: Mesh): Mesh {
  const [left, front] = space ? GLTF_SIGNS[space] : [];
  const turned = (values: Float32Array, scale: number) =>
    values.map(
      (value, i) =>
        scale * (!space ? value : i % 3 === 0 ? left * value : i % 3 === 1 ? values[i + 1] : front * values[i - 1]),
    );
  // LAS is left-handed.
  const wound = space === 'LAS' ? indices.map((_, i) => indices[i + [0, 1, -1][i % 3]]) : indices;
  return { positions: turned(positions, metres), normals: turned(normals, 1), indices: wound };
}

async function* glb(mesh: Mesh): AsyncGenerator<Uint8Array> {
  const { positions, normals, indices } = (mesh.space ?? mesh.metres) ? inGltfSpace(mesh) : mesh;
  if (2 * positions.byteLength + indices.byteLength > 2 ** 31)
    throw inputError('the mesh is over the limit of 2 GiB for GLB: write PLY');
  const { Document, NodeIO, VertexLayout } = await import('@gltf-transform/core');
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'VEC3' | 'SCALAR', values: Float32Array | Uint32Array) =>
    document.createAccessor('', buffer).setType(type).setArray(values);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', positions))
    .setAttribute('NORMAL', accessor('VEC3', normals))
    .setIndices(accessor('SCALAR', indices))
    .setMaterial(document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.6).setDoubleSided(true));
  const node = document.createNode('isosurface').setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  yield await new NodeIO().setVertexLayout(VertexLayout.SEPARATE).writeBinary(document);
}

const WRITERS = new Map(Object.entries({ '.ply': ply, '.stl': stl, '.obj': obj, '.glb': glb }));

/** @internal */
export function meshWriter(path: string): (mesh: Mesh) => Parameters<typeof writeWhole>[1] {
  const writer = WRITERS.get(extname(path).toLowerCase());
  if (!writer) throw inputError(`a mesh is written as .ply, .stl, .obj or .glb, not as ${path}`);
  return writer;
}

/** The name's extension chooses the format: .ply, .stl, .obj or .glb. */
export async function writeMesh(path: string, mesh: Mesh): Promise<void> {
  const writer = meshWriter(path);
  if (mesh.indices.length === 0) throw inputError(`the mesh for ${path} is empty`);
  await makeFolder(dirname(path));
  await writeWhole(path, writer(mesh));
}
