// The values in the files of fixtures/formats/, which make.py there wrote with each format's usual writer.
export const at = (name) => `fixtures/formats/${name}`;

export const ATOMS = Array.from({ length: 24 }, (_, i) => i);

export const positions = (frame) => ({
  x: ATOMS.map((i) => 1 + 3.5 * Math.floor(i / 3) + [0, 0.75, -0.75][i % 3]),
  y: ATOMS.map((i) => 2 + (i % 3 > 0 ? 0.5 : 0) + 0.25 * frame),
  z: ATOMS.map((i) => 3 + 0.5 * Math.floor(i / 3)),
});

export const SAMPLES = Array.from(
  { length: 60 },
  (_, i) => (i % 4) + 10 * (Math.floor(i / 4) % 3) + 100 * Math.floor(i / 12) - 50,
);

/** Equal, but for the rounding of float32 and of a change of unit. */
export const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, each) => (typeof each === 'number' ? Math.round(1e3 * each) / 1e3 + 0 : each)));
