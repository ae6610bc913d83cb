/** Writes meshes as binary PLY or binary STL, or by obj.ts and glb.ts as OBJ and GLB. */
import { writeSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { inputError } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { overRows, task } from '../../core/parallel.js';
import { unit } from '../../core/vector.js';
import { faceNormal, joinMeshes, type Mesh, type NamedMesh } from '../../data/mesh.js';
import { makeFolder, PendingFile, writeWhole } from '../files.js';
import { glb } from './glb.js';
import { obj } from './obj.js';

function putVector(view: DataView, at: number, values: ArrayLike<number>, index: number): void {
  for (let axis = 0; axis < 3; axis++) view.setFloat32(at + 4 * axis, values[3 * index + axis], true);
}

const RECORDS = {
  plyVertex: {
    bytes: 24,
    put(view: DataView, at: number, { positions, normals }: Mesh, vertex: number) {
      putVector(view, at, positions, vertex);
      putVector(view, at + 12, normals, vertex);
    },
  },
  plyFace: {
    bytes: 13,
    put(view: DataView, at: number, { indices }: Mesh, triangle: number) {
      view.setUint8(at, 3);
      for (let corner = 0; corner < 3; corner++)
        view.setInt32(at + 1 + 4 * corner, indices[3 * triangle + corner], true);
    },
  },
  stlFace: {
    bytes: 50,
    put(view: DataView, at: number, mesh: Mesh, triangle: number) {
      putVector(
        view,
        at,
        unit(faceNormal(mesh, triangle)).map((value) => value || 0),
        0,
      );
      for (let corner = 0; corner < 3; corner++)
        putVector(view, at + 12 + 12 * corner, mesh.positions, mesh.indices[3 * triangle + corner]);
    },
  },
};

let view = new DataView(new ArrayBuffer(0));

/** Writes a span of a section's records. `start` is the offset in the file of the section's first record. */
export const writeRecords = task(
  import.meta.url,
  'writeRecords',
  ({ first, end }: Span, descriptor: number, start: number, kind: keyof typeof RECORDS, mesh: Mesh) => {
    const record = RECORDS[kind];
    const { bytes } = record;
    const length = (end - first) * bytes;
    if (view.byteLength < length) view = new DataView(new ArrayBuffer(length));
    for (let i = first; i < end; i++) record.put(view, (i - first) * bytes, mesh, i);
    for (let done = 0; done < length;)
      done += writeSync(descriptor, view, done, length - done, start + first * bytes + done);
  },
);

async function writeSections(
  path: string,
  mesh: Mesh,
  header: Buffer,
  sections: [keyof typeof RECORDS, number][],
): Promise<void> {
  const file = new PendingFile(path);
  const handle = await file.open();
  const write = async () => {
    await handle.writeFile(header);
    let start = header.length;
    for (const [kind, count] of sections) {
      await overRows(writeRecords, count, handle.fd, start, kind, mesh);
      start += count * RECORDS[kind].bytes;
    }
  };
  await file.attempt(write().finally(() => handle.close()));
  await file.commit();
}

function writePly(path: string, mesh: Mesh): Promise<void> {
  const vertices = mesh.positions.length / 3;
  const faces = mesh.indices.length / 3;
  const properties = ['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\n${mesh.space ? `comment SPACE=${mesh.space}\n` : ''}element vertex ${vertices}\n${properties}element face ${faces}\nproperty list uchar int vertex_indices\nend_header\n`;
  return writeSections(path, mesh, Buffer.from(header), [
    ['plyVertex', vertices],
    ['plyFace', faces],
  ]);
}

function writeStl(path: string, mesh: Mesh): Promise<void> {
  const header = Buffer.from(`Flurry isosurface${mesh.space ? ` SPACE=${mesh.space}` : ''}`.padEnd(84));
  header.writeUInt32LE(mesh.indices.length / 3, 80);
  return writeSections(path, mesh, header, [['stlFace', mesh.indices.length / 3]]);
}

type Part = Mesh & Partial<Pick<NamedMesh, 'name' | 'color'>>;

type MeshWriter = (path: string, parts: readonly Part[]) => Promise<void>;

const WRITERS = new Map<string, MeshWriter>([
  ['.ply', (path, parts) => writePly(path, joinMeshes(parts))],
  ['.stl', (path, parts) => writeStl(path, joinMeshes(parts))],
  ['.obj', (path, parts) => writeWhole(path, obj(parts))],
  ['.glb', (path, parts) => writeWhole(path, glb(parts))],
]);

/** @internal */
export function meshWriter(path: string): MeshWriter {
  const writer = WRITERS.get(extname(path).toLowerCase());
  if (!writer) throw inputError(`a mesh is written as .ply, .stl, .obj or .glb, not as ${path}`);
  return writer;
}

/** The name's extension chooses the format: .ply, .stl, .obj or .glb. The last two keep several meshes apart, by name. */
export async function writeMesh(path: string, mesh: Mesh | readonly NamedMesh[]): Promise<void> {
  const writer = meshWriter(path);
  const parts = [mesh].flat().filter(({ indices }) => indices.length > 0);
  if (parts.length === 0) throw inputError(`the mesh for ${path} is empty`);
  await makeFolder(dirname(path));
  await writer(path, parts);
}
