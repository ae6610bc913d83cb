/** The units of length that a scale bar can be turned into. */

/** The unit of a map's x, whose scale bar is in kilometres. */
export const DEGREES_OF_LONGITUDE = '°E';

const PARSEC = 3.085677581491367e16;

/** Each unit's length in metres. Of the spellings of one unit, the usual one comes first. */
// prettier-ignore
const METRES = new Map(Object.entries({
  km: 1e3, m: 1, cm: 1e-2, mm: 1e-3, µm: 1e-6, μm: 1e-6, um: 1e-6, nm: 1e-9, Å: 1e-10, A: 1e-10, angstrom: 1e-10, pm: 1e-12,
  bohr: 0.529177210903e-10, mi: 1609.344, miles: 1609.344, nmi: 1852, ft: 0.3048, in: 0.0254,
  pc: PARSEC, kpc: 1e3 * PARSEC, Mpc: 1e6 * PARSEC, ly: 9.4607304725808e15,
}));

export function metresIn(unit: string | undefined): number | undefined {
  return METRES.get(unit?.normalize() ?? '');
}

export function unitOfLength(metres: number | undefined): string | undefined {
  return [...METRES].find(([, length]) => length === metres)?.[0];
}
