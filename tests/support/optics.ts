export const GLASS = { index: 1.5 };
export const DETECT = { detect: 1 };
export const ABSORB = { absorb: 1 };

/** Level, at height z, with its outer side up. */
export const sheet = (z, more = {}, side = 1000) => ({
  shape: { type: 'rectangle', size: [side, side] },
  place: [{ translate: [0, 0, z] }],
  ...more,
});

export const box = (size, more = {}) => ({ shape: { type: 'box', size }, ...more });

/** Rising in the xz plane from the height `from`, so many degrees from z. */
export function beamAt(degrees, { polarization = undefined, wavelength = 400, from = -2 } = {}) {
  const sin = Math.sin((degrees * Math.PI) / 180);
  const cos = Math.cos((degrees * Math.PI) / 180);
  return {
    type: 'beam',
    position: [0, 0, from],
    direction: [sin, 0, cos],
    wavelength,
    polarization: { s: [0, 1, 0], p: [cos, 0, -sin] }[polarization],
  };
}
