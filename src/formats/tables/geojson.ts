/** GeoJSON's features as rows. A line or a polygon gives a row for each of its corners. */

interface GeoJson {
  readonly type?: unknown;
  readonly features?: unknown;
  readonly geometry?: GeoJson | null;
  readonly geometries?: unknown;
  readonly coordinates?: unknown;
}

function positionsIn(coordinates: unknown): unknown[] {
  if (!Array.isArray(coordinates)) return [];
  return Array.isArray(coordinates[0]) ? coordinates.flatMap(positionsIn) : [coordinates];
}

function positionsOf(geometry: GeoJson | null | undefined): unknown[] {
  const { geometries, coordinates } = geometry ?? {};
  return Array.isArray(geometries) ? (geometries as GeoJson[]).flatMap(positionsOf) : positionsIn(coordinates);
}

/** Returns a row for each position of each feature, or undefined for a value that is not GeoJSON. */
export function pointsOfFeatures(whole: unknown): object[] | undefined {
  const { features = [whole].flat() } = (whole ?? {}) as GeoJson;
  if (!Array.isArray(features) || (features[0] as GeoJson | null | undefined)?.type !== 'Feature') return undefined;
  return (features as (GeoJson | null)[]).flatMap((feature) => {
    const positions = positionsOf(feature?.geometry) as unknown[][];
    const geometry = { type: feature?.geometry?.type };
    return (positions.length > 0 ? positions : [[]]).map(([x, y, z]) => ({
      ...feature,
      geometry,
      x,
      y,
      ...(z !== undefined && { z }),
    }));
  });
}
