/** The scene file, version 1. Lengths are mm, times ns, wavelengths and film thicknesses nm, and angles degrees. */
import { z } from 'zod';

const MAX_NAMED = 255;
export const MAX_CHANNELS = 2 ** 20;

const real = z.number().min(-1e12).max(1e12);
const atLeastZero = z.number().min(0).max(1e30);
const positive = z.number().min(1e-9).max(1e30);
const length = z.number().min(0).max(1e12);
const fraction = z.number().min(0).max(1);
const vector = z.tuple([real, real, real]);
const direction = vector.refine((value) => Math.hypot(...value) > 1e-12, 'a direction cannot be zero');
const wavelength = z.number().min(1).max(1e6);
const angleRange = z
  .tuple([z.number().min(0).max(180), z.number().min(0).max(180)])
  .refine(([from, to]) => from <= to, 'the lesser angle comes first');

function pairs(first: z.ZodNumber, second: z.ZodNumber, least: number) {
  return z
    .array(z.tuple([first, second]))
    .min(least)
    .max(2 ** 16)
    .refine(
      (points) => points.every(([x], i) => i === 0 || x >= points[i - 1][0]),
      'the first number of each pair must not fall',
    );
}

/** A constant, or [wavelength, value] pairs. */
function property(value: z.ZodNumber) {
  return z.union([value, pairs(wavelength, value, 1)]);
}

/** One value, [value, density] pairs, or a cumulative distribution. */
function distribution(value: z.ZodNumber) {
  const hasArea = (points: [number, number][]) =>
    points.some(([x, y], i) => i > 0 && x > points[i - 1][0] && y + points[i - 1][1] > 0);
  const isCumulative = (points: [number, number][]) =>
    points.every(([, y], i) => (i === 0 ? y === 0 : y >= points[i - 1][1])) && points.at(-1)?.[1] === 1;
  return z.union([
    value,
    pairs(value, atLeastZero, 2).refine(hasArea, 'the density is zero everywhere'),
    z.strictObject({ cdf: pairs(value, fraction, 2).refine(isCumulative, 'a cdf must rise from 0 to 1') }),
  ]);
}

const chance = property(fraction).default(0);

const Component = z
  .strictObject({
    absorptionLength: property(positive),
    reemission: chance,
    spectrum: distribution(wavelength).optional(),
    delay: distribution(length).default(0),
  })
  .refine(({ reemission, spectrum }) => reemission === 0 || spectrum !== undefined, 're-emission needs a spectrum');

const Material = z.strictObject({
  index: property(z.number().min(0.01).max(100)).default(1),
  absorptionLength: property(positive).optional(),
  scatteringLength: property(positive).optional(),
  components: z.array(Component).max(16).default([]),
  mieLength: property(positive).optional(),
  anisotropy: property(z.number().min(-0.999).max(0.999)).optional(),
  groupIndex: property(z.number().min(0.01).max(100)).optional(),
  scintillation: z
    .strictObject({
      yield: z.number().min(0).max(1e9),
      spectrum: distribution(wavelength),
      decay: z
        .union([
          length,
          z
            .array(z.tuple([length, positive]))
            .min(1)
            .max(16),
        ])
        .default(0),
    })
    .optional(),
});

const Surface = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('default').optional(),
    absorb: chance,
    detect: chance,
    diffuse: chance,
    specular: chance,
  }),
  z.strictObject({
    type: z.literal('shifter'),
    absorb: chance,
    diffuse: chance,
    specular: chance,
    reemission: chance,
    spectrum: distribution(wavelength),
  }),
  z.strictObject({
    type: z.literal('film'),
    index: property(z.number().min(0.01).max(100)),
    extinction: property(z.number().min(0).max(100)).default(0),
    thickness: z.number().min(0).max(1e6),
    opaque: z.boolean().default(false),
    detect: chance,
    diffuse: chance,
  }),
  z.strictObject({
    type: z.literal('dichroic'),
    angles: z
      .array(z.strictObject({ angle: z.number().min(0).max(90), reflect: chance, transmit: chance }))
      .min(1)
      .max(256)
      .refine((rows) => rows.every(({ angle }, i) => i === 0 || angle > rows[i - 1].angle), 'the angles must rise'),
  }),
]);

const segments = z.int().min(3).max(2048);
const extent = z.number().min(1e-9).max(1e12);

const Shape = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('box'), size: z.tuple([extent, extent, extent]) }),
  z.strictObject({ type: z.literal('rectangle'), size: z.tuple([extent, extent]) }),
  z.strictObject({ type: z.literal('disc'), radius: extent, segments: segments.default(64) }),
  z.strictObject({ type: z.literal('cylinder'), radius: extent, height: extent, segments: segments.default(64) }),
  z.strictObject({
    type: z.literal('sphere'),
    radius: extent,
    segments: segments.default(64),
    polar: angleRange.default([0, 180]),
  }),
  z.strictObject({
    type: z.literal('revolved'),
    profile: z
      .array(z.tuple([length, real]))
      .min(2)
      .max(4096)
      .refine((points) => points.some(([radius]) => radius > 0), 'a profile must leave the axis'),
    segments: segments.default(64),
  }),
  z.strictObject({ type: z.literal('mesh'), file: z.string().min(1) }),
]);

const copies = z.int().min(1).max(MAX_CHANNELS);

const Placement = z.strictObject({
  scale: z.union([extent, vector.refine((factors) => !factors.includes(0), 'a scale cannot be zero')]).default(1),
  rotate: vector.default([0, 0, 0]),
  aim: direction.optional(),
  translate: vector.default([0, 0, 0]),
  repeat: z.strictObject({ count: z.tuple([copies, copies, copies]), step: vector }).optional(),
});

const Solid = z.strictObject({
  shape: Shape,
  inside: z.string().optional(),
  outside: z.string().optional(),
  surface: z.string().optional(),
  channel: z
    .int()
    .min(0)
    .max(MAX_CHANNELS - 1)
    .optional(),
  cutaway: z.boolean().default(false),
  place: z.array(Placement).min(1).max(MAX_CHANNELS).prefault([{}]),
});

const emission = {
  position: vector.default([0, 0, 0]),
  direction: direction.default([0, 0, 1]),
  wavelength: distribution(wavelength),
  time: distribution(real).default(0),
  polarization: direction.optional(),
  share: positive.default(1),
};

const Region = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('box'), size: z.tuple([length, length, length]) }),
  z.strictObject({ type: z.literal('sphere'), radius: length }),
  z.strictObject({ type: z.literal('cylinder'), radius: length, height: length }),
]);

const Source = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('point'), ...emission, angles: angleRange.default([0, 180]) }),
  z.strictObject({
    type: z.literal('beam'),
    ...emission,
    radius: length.default(0),
    size: z.tuple([length, length]).optional(),
  }),
  z.strictObject({ type: z.literal('disc'), ...emission, radius: length }),
  z.strictObject({ type: z.literal('volume'), ...emission, shape: Region }),
  z.strictObject({
    type: z.literal('file'),
    file: z.string().min(1),
    wavelength: wavelength.optional(),
    share: emission.share,
  }),
  z.strictObject({
    type: z.literal('steps'),
    file: z.string().min(1),
    material: z.string().optional(),
    cherenkov: z
      .union([
        z.literal(false),
        z.tuple([wavelength, wavelength]).refine(([from, to]) => from < to, 'the shorter wavelength comes first'),
      ])
      .optional(),
    share: emission.share,
  }),
]);

function named<T extends z.ZodType>(item: T) {
  return z
    .record(z.string(), item)
    .refine((items) => Object.keys(items).length <= MAX_NAMED, `there can be at most ${MAX_NAMED}`)
    .default({});
}

export const OpticalSceneSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1, 'this release reads version 1'),
    name: z.string().optional(),
    medium: z.string().optional(),
    materials: named(Material),
    surfaces: named(Surface),
    solids: z
      .array(Solid)
      .min(1)
      .max(2 ** 16),
    sources: z.array(Source).min(1).max(MAX_NAMED),
    readout: z
      .strictObject({ jitter: distribution(real).default(0), charge: distribution(length).default(1) })
      .prefault({}),
    velocity: z.enum(['phase', 'group']).default('group'),
    photonsPerEvent: z.int().min(1).max(1e12).optional(),
    maxSteps: z.int().min(1).max(1e6).optional(),
    timeRange: z
      .tuple([real, real])
      .refine(([from, to]) => from < to, 'the earlier time comes first')
      .optional(),
    picture: z
      .strictObject({
        kind: z.enum(['map', 'hits']).optional(),
        camera: z.tuple([real, real]).default([30, 30]),
        centre: vector.optional(),
        width: extent.optional(),
        exposure: positive.default(1),
        blur: z.number().min(0).max(16).default(2),
      })
      .prefault({}),
  })
  .meta({ title: 'Flurry optical scene, version 1' });

export type OpticalSceneFile = z.input<typeof OpticalSceneSchema>;
export type SceneFile = z.output<typeof OpticalSceneSchema>;
export type Property = z.output<ReturnType<typeof property>>;
export type Distribution = z.output<ReturnType<typeof distribution>>;

export type Medium = SceneFile['materials'][string];
export type TableSource = Extract<SceneFile['sources'][number], { file: string }>;
export type DrawnSource = Exclude<SceneFile['sources'][number], TableSource>;

/** Whether a source's photons are drawn at random, and not listed in a table. */
export function isDrawn(source: SceneFile['sources'][number]): source is DrawnSource {
  return !('file' in source);
}
