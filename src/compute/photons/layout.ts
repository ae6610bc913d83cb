/** The records and codes that the photon kernels, their host and the reference share. */
import { BvhNode } from '../../core/bvh-node.js';
import { struct, wgslConstants } from '../../core/struct.js';

/** The speed of light, in mm/ns. */
export const LIGHT_SPEED = 299.792458;

/** A photon with no triangle ahead has escaped once it has gone this many mm untouched. */
export const OPEN_DISTANCE = 1e9;

/** Faces nearer to each other than this part of their coordinates are in one place. */
export const TOUCHING = 2 ** -20;

/** The bits of a photon's flags. A finished photon has exactly one outcome, and any of the events. */
export const OUTCOMES = {
  escaped: 0,
  absorbedInBulk: 1,
  detected: 2,
  absorbedAtSurface: 3,
  stepLimit: 30,
  failed: 31,
} as const;
export const EVENTS = {
  scattered: 4,
  diffuselyReflected: 5,
  specularlyReflected: 6,
  shifted: 7,
  passedSurface: 8,
  reemittedInBulk: 9,
  cherenkov: 10,
  scintillation: 11,
} as const;

export const SURFACE_KINDS = { none: 0, default: 1, shifter: 2, film: 3, dichroic: 4 } as const;
export const SOURCE_KINDS = { point: 0, beam: 1, sheet: 2, disc: 3, box: 4, sphere: 5, cylinder: 6 } as const;
/** `moved` takes a photon of the drawn sources, and adds its own position. */
export const SPAWN_KINDS = { photon: 0, cherenkov: 1, scintillation: 2, moved: 3 } as const;

/** Below this weight, or when a loss is this near to certain, a weighted run draws as an unweighted one does. */
export const LEAST_WEIGHT = 1e-4;
/** Scores are whole numbers of 2⁻³¹, and charges of the largest charge / 65536. */
export const SCORE_UNITS = 2 ** 31;
export const CHARGE_UNITS = 65536;

export const TIME_BINS = 512;
export const WAVELENGTH_BINS = 256;
export const WAVELENGTH_BIN_NM = 5;
export const NO_CHANNEL = 0xffffffff;
export const MAX_KINDS = 256;
export const MAX_COMPONENTS = 1024;
export const MAX_BVH_DEPTH = 48;

// Properties and distributions are places in the tables, of which 0 means none. Arrays of these are uniforms,
// so each is a multiple of four words.
export const Material = struct('Material', {
  index: 'u32',
  scattering_length: 'u32',
  first_component: 'u32',
  components: 'u32',
  timing_index: 'u32',
  mie_length: 'u32',
  anisotropy: 'u32',
  /** The distributions of the wavelength and of the decay time of the material's scintillation. */
  spectrum: 'u32',
  decay: 'u32',
  padding: 'vec2u',
});
export const Component = struct('Component', {
  absorption_length: 'u32',
  reemission: 'u32',
  spectrum: 'u32',
  delay: 'u32',
});
export const Surface = struct('Surface', {
  /** The tables of the chances to absorb, to detect, to reflect diffusely and to reflect specularly. */
  chances: 'vec4u',
  kind: 'u32',
  reemission: 'u32',
  spectrum: 'u32',
  index: 'u32',
  extinction: 'u32',
  thickness: 'f32',
  is_opaque: 'u32',
  /** A dichroic's table from an angle to a row's number. Each row is the places of two tables. */
  rows: 'u32',
});
export const Source = struct('Source', {
  position: 'vec3f',
  kind: 'u32',
  across: 'vec3f',
  wavelength: 'u32',
  upward: 'vec3f',
  time: 'u32',
  direction: 'vec3f',
  /** This source's share and all the earlier ones'. */
  cumulative_share: 'f32',
  /** The direction of polarisation, or zero for unpolarised light. */
  polarization: 'vec3f',
  /** A point's cosines, a beam's or a disc's half sizes, or a volume's half length. A volume's `across` and `upward` are its other half sizes. */
  spread: 'vec2f',
  /** The `lead` that the source's photons get. */
  lead: 'f32',
});

/** `sides` is a byte each for the inner material, the outer one, the surface, and whether pictures see through it. */
export const Triangle = struct('Triangle', {
  a: 'vec3f',
  sides: 'u32',
  b: 'vec3f',
  channel: 'u32',
  c: 'vec3f',
  /** The number of the triangle's copy. The copies of all solids are counted from the largest solid to the smallest. */
  copy: 'u32',
});

/** A photon as it starts from a file, or as it ended. A hit's time includes its jitter. */
export const Photon = struct('Photon', {
  position: 'vec3f',
  wavelength: 'f32',
  direction: 'vec3f',
  time: 'f32',
  polarization: 'vec3f',
  weight: 'f32',
  flags: 'u32',
  /** The channel that was hit, or NO_CHANNEL. */
  channel: 'u32',
  charge: 'f32',
  /** The photon's number, counted from the start of its batch. */
  number: 'u32',
  /** The photon's drawn source, or MAX_KINDS plus its spawn. Its time counts from that source's epoch. */
  source: 'u32',
  /** The time from the start of the histogram of times to that epoch. */
  lead: 'f32',
});

/** The photons that one row of a table makes. */
export const Spawn = struct('Spawn', {
  position: 'vec3f',
  wavelength: 'f32',
  /** The photon's direction, or the vector from a step's start to its end. */
  direction: 'vec3f',
  time: 'f32',
  /**
   * The polarisation. For Cherenkov light it holds the shortest and longest wavelength above threshold, and the
   * greatest sin² of the angle.
   */
  polarization: 'vec3f',
  weight: 'f32',
  flags: 'u32',
  /** The spawn's first photon, among those of all the batch's spawns. */
  first: 'u32',
  lead: 'f32',
  kind: 'u32',
  beta: 'f32',
  duration: 'f32',
  material: 'u32',
});

/** `earliest` is the complement of the time's sort key, so that 0 means none and the greatest is the first. */
export const Channel = struct('Channel', { charge: 'vec2u', hits: 'u32', earliest: 'u32', flags: 'u32' });

/** Where each count starts in the words of a batch's tally. Scores take two words each. */
export const TALLY = {
  STARTED: 0,
  KEPT: 1,
  SCORE: 2,
  SCORE_SQUARES: 4,
  FLAG_COUNTS: 6,
  TIME_COUNTS: 38,
  WAVELENGTH_COUNTS: 38 + TIME_BINS,
  CHANNELS: 38 + TIME_BINS + WAVELENGTH_BINS,
} as const;

/** Which finished photons are recorded. With `steps`, each photon is recorded as it starts and after every step. */
export const KEEP = { none: 0, hits: 1, landings: 2, all: 3, detected: 4, steps: 5 } as const;

export const TransportJob = struct('TransportJob', {
  /** The number of the batch's first photon. */
  first: 'vec2u',
  count: 'u32',
  seed: 'u32',
  max_steps: 'u32',
  /** Steps that each thread takes in one dispatch. */
  budget: 'u32',
  is_weighted: 'u32',
  keep: 'u32',
  /** The steps that there is room to record. More are only counted. */
  room: 'u32',
  /** The number of drawn sources. */
  sources: 'u32',
  /** The spawns and their share are as in `Spawns`. A share of 0 stands for all. */
  spawns: 'u32',
  spawn_share: 'u32',
  spawn_phase: 'u32',
  spawn_offset: 'u32',
  spawn_period: 'u32',
  jitter: 'u32',
  charge: 'u32',
  charge_unit: 'f32',
  bins_per_ns: 'f32',
  /** A second hit that is no farther than this beyond the first may be in the same place. */
  near_tie: 'f32',
  zero: 'u32',
});

/** One band of a picture of a photon map. A pixel's ray starts at corner + column·across + row·down. */
export const MapJob = struct('MapJob', {
  corner: 'vec3f',
  first_row: 'u32',
  across: 'vec3f',
  rows: 'u32',
  down: 'vec3f',
  width: 'u32',
  forward: 'vec3f',
  band_top: 'u32',
  /** The least radius over which photons are gathered. */
  blur: 'f32',
  exposure: 'f32',
  near_tie: 'f32',
  zero: 'u32',
});

export function photonLayout(constants: Record<string, number> = {}): { name: string; code: string } {
  const upper = (name: string) => name.replace(/[A-Z]/g, '_$&').toUpperCase();
  const prefixed = (prefix: string, codes: Record<string, number>, value = (code: number) => code) =>
    Object.fromEntries(Object.entries(codes).map(([name, code]) => [prefix + upper(name), value(code)]));
  const whole = {
    ...prefixed('', { ...OUTCOMES, ...EVENTS }, (bit) => 2 ** bit),
    ...prefixed('SURFACE_', SURFACE_KINDS),
    ...prefixed('SOURCE_', SOURCE_KINDS),
    ...prefixed('SPAWN_', SPAWN_KINDS),
    ...prefixed('KEEP_', KEEP),
    ...prefixed('CHANNEL_', { ...Channel.offsets, words: Channel.words }),
    ...TALLY,
    ...{
      TIME_BINS,
      WAVELENGTH_BINS,
      WAVELENGTH_BIN_NM,
      SCORE_UNITS,
      NO_CHANNEL,
      MAX_KINDS,
      MAX_COMPONENTS,
      MAX_BVH_DEPTH,
    },
    ...constants,
  };
  const structs = [Material, Component, Surface, Source, Spawn, Triangle, BvhNode, Photon, TransportJob, MapJob].map(
    ({ wgsl }) => wgsl,
  );
  return {
    name: 'compute/photons/layout.ts',
    code: [
      ...structs,
      wgslConstants(whole),
      `const LIGHT_SPEED = ${LIGHT_SPEED};`,
      `const OPEN_DISTANCE = ${OPEN_DISTANCE}.0;`,
      `const LEAST_WEIGHT = ${LEAST_WEIGHT};`,
    ].join('\n'),
  };
}
