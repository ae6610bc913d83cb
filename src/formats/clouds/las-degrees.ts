/** LAS files whose x and y are degrees, while their z is metres. */
import type { NumberSlot } from '../tables/records.js';

export const IN_METRES = 'x and y are metres from the south-west corner, beside longitude and latitude';
/** GeoTIFF's key for the kind of coordinates, and its value for degrees. */
const MODEL_TYPE = { key: 1024, geographic: 2 };
/** WGS 84's equatorial radius in metres, and its squared eccentricity. */
const EARTH = { radius: 6_378_137, eccentricity2: 0.00669438 };

const boundsOf = (head: Buffer, axis: number) => [187, 179].map((at) => head.readDoubleLE(at + 16 * axis));

export function isInDegrees(head: Buffer, records: ReadonlyMap<string, Buffer>): boolean {
  const [x, y, z] = [0, 1, 2].map((axis) => boundsOf(head, axis));
  if (!x.every((value) => Math.abs(value) <= 360) || !y.every((value) => Math.abs(value) <= 90)) return false;
  const text = records.get('LASF_Projection 2112')?.toString();
  if (text) return /GEO[GD]CR?S/i.test(text) && !/PROJCR?S/i.test(text);
  const keys = records.get('LASF_Projection 34735') ?? Buffer.alloc(0);
  for (let at = 8; at + 8 <= keys.length; at += 8)
    if (keys.readUInt16LE(at) === MODEL_TYPE.key) return keys.readUInt16LE(at + 6) === MODEL_TYPE.geographic;
  // A file that does not say is in degrees if its x has far finer steps, and far less extent, than its z.
  return 1000 * head.readDoubleLE(131) <= head.readDoubleLE(147) && 100 * (x[1] - x[0]) < z[1] - z[0];
}

/**
 * Turns x and y, the first two slots, into metres, and adds longitude and latitude. A tile is small enough for one
 * scale to hold all over it.
 */
export function inMetres(slots: readonly NumberSlot[], head: Buffer): NumberSlot[] {
  const [south, north] = boundsOf(head, 1);
  const latitude = ((south + north) * Math.PI) / 360;
  const squash = 1 - EARTH.eccentricity2 * Math.sin(latitude) ** 2;
  const radii = [Math.cos(latitude) / Math.sqrt(squash), (1 - EARTH.eccentricity2) / squash ** 1.5];
  const flat = radii.map((radius, axis) => {
    const { scale = 1, origin = 0 } = slots[axis];
    const perDegree = (EARTH.radius * radius * Math.PI) / 180;
    return { ...slots[axis], scale: scale * perDegree, origin: (origin - boundsOf(head, axis)[0]) * perDegree };
  });
  return [...flat, ...slots.slice(2), { ...slots[0], name: 'longitude' }, { ...slots[1], name: 'latitude' }];
}
