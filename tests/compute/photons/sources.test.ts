import assert from 'node:assert/strict';
import { LIGHT_SPEED } from '../../../src/compute/photons/layout.js';
import { expect, known } from '../../support/known-optics.js';
import { beamAt, box, GLASS, sheet } from '../../support/optics.js';
import { fileOf } from '../../support/tables.js';

const WORLD = box([1e4, 1e4, 1e4], { surface: 'DETECT' });
const stepsOf = (header, ...rows) => ({
  type: 'steps',
  file: fileOf('steps.csv', `x,y,z,x1,y1,z1,${header}\n${rows.join('\n')}\n`),
});
const part = (field, axis) => (records, i) => records[field][3 * i + axis];
const inside = (material, sources, more = {}) => ({
  materials: { material },
  medium: 'material',
  solids: [WORLD],
  sources,
  ...more,
});
const near = ({ value }, expected, tolerance) =>
  assert.ok(Math.abs(value - expected) < tolerance, `${value} is not ${expected}`);

known('Cherenkov light has its cone, its spectrum and its polarisation', async (run) => {
  const moments = {
    cosine: part('direction', 2),
    inverse: (records, i) => 1 / records.wavelength[i],
    along: (records, i) => Math.abs(records.polarization[3 * i + 2]),
  };
  const found = await run(inside({ index: 1.33 }, [stepsOf('beta', '0,0,0,0,0,100,0.9')]), { moments });
  near(found.cosine, 1 / (0.9 * 1.33), 1e-5);
  near(found.along, Math.sqrt(1 - 1 / (0.9 * 1.33) ** 2), 1e-5);
  expect(found, { cherenkov: 1, inverse: (1 / 300 + 1 / 700) / 2 });
  // Only wavelengths below 400 nm are above threshold.
  const red = (records, i) => Number(records.wavelength[i] > 400.01);
  expect(
    await run(
      inside(
        {
          index: [
            [300, 1.3],
            [500, 1.2],
          ],
        },
        [stepsOf('beta', '0,0,0,0,0,900,0.8')],
      ),
      { moments: { red } },
    ),
    { red: 0 },
  );
});

known('scintillation has its decay times, starts along its step, and comes only from its material', async (run) => {
  const scintillation = {
    yield: 1000,
    spectrum: [
      [400, 1],
      [440, 1],
    ],
    decay: [
      [2, 3],
      [30, 1],
    ],
  };
  const scene = {
    materials: { plastic: { scintillation } },
    solids: [box([20, 20, 20], { inside: 'plastic', surface: 'DETECT' })],
    sources: [stepsOf('time,edep', '0,0,0,0,0,1e-3,7,50', '0,0,30,0,0,31,0,50')],
  };
  const start = (records, i) =>
    records.time[i] - Math.hypot(...records.position.subarray(3 * i, 3 * i + 3)) / LIGHT_SPEED;
  expect(
    await run(scene, { moments: { start, color: (records, i) => records.wavelength[i], up: part('direction', 2) } }),
    { scintillation: 1, detected: 1, start: 16, color: 420, up: 0 },
  );
});

known('a volume source fills its shape evenly', async (run) => {
  const squares = Object.fromEntries(
    ['x', 'y', 'z'].map((name, axis) => [name, (records, i) => part('position', axis)(records, i) ** 2]),
  );
  for (const [shape, expected] of [
    [
      { type: 'box', size: [6, 12, 18] },
      { x: 3, y: 12, z: 27 },
    ],
    [
      { type: 'sphere', radius: 5 },
      { x: 5, y: 5, z: 5 },
    ],
    [
      { type: 'cylinder', radius: 4, height: 6 },
      { x: 4, y: 4, z: 3 },
    ],
  ])
    expect(
      await run(inside({ absorptionLength: 1e-6 }, [{ type: 'volume', shape, wavelength: 400 }]), {
        moments: squares,
        share: 0.2,
      }),
      expected,
    );
});

known('Henyey-Greenstein scattering has a mean cosine of g, beside Rayleigh’s of 0', async (run) => {
  const moments = {
    cosine: part('direction', 2),
    legendre: (records, i) => 1.5 * records.direction[3 * i + 2] ** 2 - 0.5,
  };
  for (const g of [0, -0.4, 0.9])
    expect(await run(inside({ mieLength: 1, anisotropy: g }, [beamAt(0)], { maxSteps: 1 }), { moments, share: 0.3 }), {
      cosine: g,
      legendre: g * g,
    });
  expect(
    await run(inside({ mieLength: 3, anisotropy: 0.8, scatteringLength: 1 }, [beamAt(0)], { maxSteps: 1 }), {
      moments,
    }),
    { cosine: 0.2 },
  );
});

known('light goes at its group velocity unless the scene says otherwise', async (run) => {
  const index = [
    [380, 1.346],
    [420, 1.342],
  ];
  for (const [material, velocity, slowness] of [
    [{ index }, 'phase', 1.344],
    [{ index }, undefined, 1.384],
    [{ index, groupIndex: 1.4 }, 'group', 1.4],
  ]) {
    const { time } = await run(inside(material, [beamAt(0, { from: 0 })], { velocity }), {
      photons: 4,
      moments: { time: (records, i) => records.time[i] },
    });
    near(time, (5000 * slowness) / LIGHT_SPEED, 1e-4);
  }
});

known('a dichroic is linear in angle and in wavelength, and passes nothing beyond the critical angle', async (run) => {
  const angles = [
    {
      angle: 10,
      reflect: [
        [300, 0],
        [500, 0.8],
      ],
      transmit: 0.1,
    },
    { angle: 50, reflect: 0, transmit: 0.9 },
  ];
  const face = (degrees) => ({
    materials: { GLASS },
    surfaces: { filter: { type: 'dichroic', angles } },
    solids: [sheet(0, { surface: 'filter', inside: 'GLASS' })],
    sources: [beamAt(degrees)],
  });
  for (const [degrees, specularlyReflected, passedSurface] of [
    [0, 0.4, 0.1],
    [20, 0.3, 0.3],
    [60, 0.9, 0],
  ])
    expect(await run(face(degrees), { share: 0.3 }), {
      specularlyReflected,
      passedSurface,
      absorbedAtSurface: 1 - specularlyReflected - passedSurface,
    });
});

known('a revolved profile is the same solid whichever way it runs', async (run) => {
  const profile = [
    [0, 50],
    [9, 50],
    [9, -50],
    [0, -50],
  ];
  for (const points of [profile, profile.toReversed()]) {
    const solids = [{ shape: { type: 'revolved', profile: points }, inside: 'ink' }, sheet(60, { surface: 'DETECT' })];
    expect(
      await run(
        {
          materials: { ink: { absorptionLength: 100 } },
          solids,
          sources: [{ ...beamAt(0, { from: -60 }), radius: 5 }],
        },
        { share: 0.3 },
      ),
      { detected: 0.367879 },
    );
  }
});

known("a file's photons have their weights, and share a run with other sources", async (run) => {
  const file = {
    type: 'file',
    file: fileOf('a.csv', 'x,y,z,dx,dy,dz,wavelength,weight\n0,0,0,0,0,1,500,0.25\n0,0,0,0,0,1,500,1.5\n'),
  };
  expect(await run(inside({}, [file]), { photons: 3000 }), { efficiency: 1.75 / 3 });
  const listed = (records, i) => (
    assert.equal(records.wavelength[i], [400, 500][records.source[i]]),
    records.source[i]
  );
  near(
    (await run(inside({}, [{ ...beamAt(0), share: 3 }, file]), { photons: 4000, moments: { listed } })).listed,
    0.25,
    1e-9,
  );
});
