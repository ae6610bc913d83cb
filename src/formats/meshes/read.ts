/** STL, OBJ, PLY and VTK surfaces as bare triangles: nine numbers each. A polygon becomes a fan. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { parseNumber } from '../../data/spellings.js';
import type { WorldSpace } from '../../data/volume.js';
import { ByteReader, MAX_LINE_BYTES } from '../bytes.js';
import { explained } from '../file-errors.js';
import { InputFile } from '../input-file.js';
import { readPlyHeader, readPlyItems } from '../ply.js';
import { readPlyColumns } from '../tables/ply.js';

export const MAX_TRIANGLES = 2 ** 23;

const STL_HEADER_BYTES = 84;
const STL_RECORD_BYTES = 50;
const SPACE_NOTE_BYTES = 512;

function requireTriangleCount(count: number): void {
  if (count > MAX_TRIANGLES)
    throw inputError(`it has over the limit of ${MAX_TRIANGLES.toLocaleString('en')} triangles`);
}

class Polygons {
  constructor(
    readonly points: number[] = [],
    private readonly corners: number[] = [],
  ) {}

  add(vertices: readonly number[]): void {
    for (let i = 2; i < vertices.length; i++) {
      this.corners.push(vertices[0], vertices[i - 1], vertices[i]);
      requireTriangleCount(this.corners.length / 3);
    }
  }

  triangles(): Float64Array {
    const { points, corners } = this;
    const stray = corners.find((vertex) => !(Number.isInteger(vertex) && vertex >= 0 && 3 * vertex < points.length));
    if (stray !== undefined) throw inputError(`a face names a vertex that is not among its ${points.length / 3}`);
    return new Float64Array(3 * corners.length).map((_, i) => points[3 * corners[Math.floor(i / 3)] + (i % 3)]);
  }
}

async function readBinaryStl(reader: ByteReader): Promise<Float64Array> {
  const count = (await reader.take(STL_HEADER_BYTES)).readUInt32LE(80);
  requireTriangleCount(count);
  const records = await reader.take(count * STL_RECORD_BYTES);
  if (records.length < count * STL_RECORD_BYTES) throw inputError(`it is cut short of its ${count} triangles`);
  return new Float64Array(9 * count).map((_, i) =>
    records.readFloatLE(STL_RECORD_BYTES * Math.floor(i / 9) + 12 + 4 * (i % 9)),
  );
}

/** Reads OBJ or text STL, whose keywords do not clash. */
async function readTextMesh(reader: ByteReader): Promise<Float64Array> {
  const polygons = new Polygons();
  let facet: number[] = [];
  for (let line: string | undefined; (line = await reader.nextFilledLine()) !== undefined;) {
    // In OBJ, a backslash joins a line to the next.
    while (line.endsWith('\\') && !line.startsWith('#') && line.length < MAX_LINE_BYTES)
      line = `${line.slice(0, -1)} ${(await reader.nextLine())?.trim() ?? ''}`;
    const [keyword, ...words] = line.replace(/#.*/, '').trim().toLowerCase().split(/\s+/);
    const known = polygons.points.length / 3;
    if (keyword === 'v' || keyword === 'vertex') {
      const point = [0, 1, 2].map((axis) => parseNumber(words.at(axis) ?? '') ?? NaN);
      if (!point.every(Number.isFinite)) throw inputError(`line ${reader.line}: ${quoted(line)} is not a vertex`);
      polygons.points.push(...point);
      requireTriangleCount(polygons.points.length / 9);
      if (keyword === 'vertex') facet.push(known);
    } else if (keyword === 'f') {
      if (words.length < 3 || !words.every((word) => /^-?[1-9]\d*(\/|$)/.test(word)))
        throw inputError(`line ${reader.line}: ${quoted(line)} is not a face`);
      polygons.add(words.map((word) => parseInt(word) + (word.startsWith('-') ? known : -1)));
    } else if (keyword === 'endloop') {
      if (facet.length !== 3) throw inputError(`line ${reader.line}: a facet has ${facet.length} vertices`);
      polygons.add(facet);
      facet = [];
    }
  }
  if (facet.length > 0 || reader.isCutShort) throw inputError('it is cut short');
  return polygons.triangles();
}

async function readPlyMesh(reader: ByteReader): Promise<Float64Array> {
  const header = await readPlyHeader(reader);
  const polygons = new Polygons();
  for (const element of header.elements) {
    const placeOf = (pattern: RegExp) => element.properties.findIndex(({ name }) => pattern.test(name));
    if (element.name === 'vertex') {
      requireTriangleCount(element.count / 3);
      const wanted = [/^x$/i, /^y$/i, /^z$/i].map(placeOf);
      if (wanted.includes(-1)) throw inputError('its vertices need x, y and z');
      const [x, y, z] = (await readPlyColumns(reader, header, element, wanted)) as Numbers[];
      for (let i = 0; i < element.count; i++) polygons.points.push(x[i], y[i], z[i]);
    } else {
      const corners = element.name === 'face' ? placeOf(/^vertex_ind(ex|ices)$/i) : -1;
      await readPlyItems(reader, header, element, (item) => {
        if (corners >= 0) polygons.add(item[corners]);
      });
    }
  }
  return polygons.triangles();
}

async function readVtkMesh(file: InputFile, isXml: boolean): Promise<Float64Array> {
  const { readSurface } = await (isXml ? import('../vtk/xml.js') : import('../vtk/legacy.js'));
  const { points, corners } = await readSurface(file);
  requireTriangleCount(corners.length / 3);
  return new Polygons(Array.from(points), [...corners]).triangles();
}

/** Chooses the reader by the file's first bytes. */
async function readAnyMesh(file: InputFile): Promise<Float64Array> {
  const reader = new ByteReader(file);
  const head = (await reader.peek(2 * STL_HEADER_BYTES)).toString('latin1');
  if (head.startsWith('glTF')) throw inputError('it is GLB, and a mesh is read from STL, OBJ, PLY or VTK');
  if (/^\s*(# *vtk DataFile|<\?xml|<VTKFile)/i.test(head)) return readVtkMesh(file, head.trimStart().startsWith('<'));
  if (/^(\xef\xbb\xbf)?\s*ply\s/i.test(head)) return readPlyMesh(reader);
  // A binary STL may start with "solid" too, but its count always has a zero byte.
  const isBinaryStl = head.length >= STL_HEADER_BYTES && head.includes('\0');
  return isBinaryStl ? readBinaryStl(reader) : readTextMesh(reader);
}

export async function readTriangles(source: string | Uint8Array, path = String(source)): Promise<Float64Array> {
  try {
    const file = new InputFile(source, { name: path });
    const triangles = await readAnyMesh(file);
    if (triangles.length === 0) throw inputError('it has no triangles, as STL, OBJ, PLY or VTK');
    if (!triangles.every((value) => Math.abs(value) < 1e12))
      throw inputError('it has a coordinate that is missing or beyond 10¹²');
    return triangles;
  } catch (error) {
    throw explained(path, error);
  }
}

/** Returns the anatomical directions that a mesh's header notes, as those of Flurry and 3D Slicer do. */
export async function readMeshSpace(source: string | Uint8Array): Promise<WorldSpace['space']> {
  const head = await new ByteReader(new InputFile(source)).peek(SPACE_NOTE_BYTES);
  return /SPACE=(LPS|RAS|LAS)/.exec(head.toString('latin1'))?.[1] as WorldSpace['space'];
}
