/** The built-in optical scenes, which are scene files like any other. */
import { scaled, type Vector } from '../../core/vector.js';
import type { OpticalSceneFile } from './schema.js';

type Pairs = [number, number][];

const WHITE: Pairs = [[400, 1], [700, 1]]; // prettier-ignore

function sampled(from: number, to: number, steps: number, value: (x: number) => number): Pairs {
  return Array.from({ length: steps + 1 }, (_, i) => from + ((to - from) * i) / steps).map((x) => [
    x,
    Number(value(x).toPrecision(6)),
  ]);
}

const bell = (middle: number, spread: number) => (x: number) => Math.exp(-(((x - middle) / spread) ** 2) / 2);
/** Cauchy's law, with wavelengths in µm. */
const glass = (base: number, dispersion: number) => ({
  index: sampled(380, 720, 34, (nm) => base + dispersion / (nm / 1000) ** 2),
});
const FLOOR = {
  shape: { type: 'rectangle', size: [2000, 2000] as [number, number] },
  surface: 'floor',
  channel: 0,
} as const;

/** A sheet of white light slopes down onto the floor, and so draws its own path there. */
const prism = (): OpticalSceneFile => ({
  version: 1,
  materials: { flint: glass(1.67, 0.0175) },
  surfaces: { floor: { detect: 1 } },
  solids: [
    FLOOR,
    {
      shape: { type: 'cylinder', radius: 62, height: 82, segments: 3 },
      inside: 'flint',
      place: [{ rotate: [0, 0, 90], translate: [0, 0, 40] }],
    },
  ],
  sources: [
    { type: 'beam', position: [-175, -79, 25], direction: [0.866, 0.5, -0.075], size: [3, 49], wavelength: WHITE },
  ],
  picture: { kind: 'map', camera: [0, 88], centre: [45, -10, 0], width: 370, blur: 1.5 },
});

const caustic = (): OpticalSceneFile => ({
  version: 1,
  materials: { crown: glass(1.49, 0.009) },
  surfaces: { floor: { detect: 1 } },
  solids: [
    FLOOR,
    { shape: { type: 'sphere', radius: 40, segments: 512 }, inside: 'crown', place: [{ translate: [0, 0, 40.1] }] },
  ],
  sources: [
    {
      type: 'beam',
      position: [-166, 0, 152],
      direction: [166, 0, -112],
      radius: 78,
      wavelength: sampled(400, 700, 6, (nm) => (nm - 300) / 400),
    },
  ],
  picture: { kind: 'map', camera: [14, 34], centre: [58, 0, 10], width: 310, exposure: 0.3, blur: 5 },
});

/** The cap is a hundredth of the sphere's area. */
function integratingSphere(): OpticalSceneFile {
  const edge = (Math.acos(0.98) * 180) / Math.PI;
  const part = (polar: [number, number]): OpticalSceneFile['solids'][number] => ({
    shape: { type: 'sphere', radius: 100, segments: 256, polar },
    cutaway: true,
    place: [{ aim: [-0.5, 0.8, 0.1] }],
  });
  return {
    version: 1,
    surfaces: { wall: { diffuse: 0.9, absorb: 0.1 }, port: { detect: 1 } },
    solids: [
      { ...part([0, edge]), surface: 'port', channel: 0 },
      { ...part([edge, 180]), surface: 'wall' },
    ],
    sources: [{ type: 'point', wavelength: 550 }],
    picture: { kind: 'map', exposure: 0.3, blur: 5 },
  };
}

/** A thousand photomultipliers round a tank of water, lit by a cone of Cherenkov light and a faint flash. */
function detector(): OpticalSceneFile {
  const place = Array.from({ length: 1000 }, (_, i) => {
    const height = 1 - (2 * i + 1) / 1000;
    const angle = i * Math.PI * (3 - Math.sqrt(5));
    const outward: Vector = [
      Math.sqrt(1 - height * height) * Math.cos(angle),
      Math.sqrt(1 - height * height) * Math.sin(angle),
      height,
    ];
    return {
      translate: [...scaled(outward, 3000)] as [number, number, number],
      aim: [...scaled(outward, -1)] as [number, number, number],
    };
  });
  const bulb = (radius: number, polar: [number, number]) => ({ type: 'sphere', radius, segments: 24, polar }) as const;
  const inner = { inside: 'vacuum', outside: 'glass', place };
  return {
    version: 1,
    medium: 'water',
    materials: {
      vacuum: {},
      water: {
        index: sampled(300, 600, 12, (nm) => 1.324 + 3100 / nm ** 2),
        scatteringLength: sampled(300, 600, 12, (nm) => 8000 * (nm / 400) ** 4),
        absorptionLength: [[300, 10_000], [400, 60_000], [500, 25_000], [600, 4000]], // prettier-ignore
      },
      glass: { index: 1.49, absorptionLength: 1000 },
    },
    surfaces: {
      photocathode: {
        type: 'film',
        index: 2.7,
        extinction: 1.5,
        thickness: 20,
        detect: sampled(300, 600, 12, (nm) => 0.5 * bell(390, 80)(nm)),
      },
      mirror: { specular: 0.85, absorb: 0.15 },
      liner: { diffuse: 0.2, absorb: 0.8 },
    },
    solids: [
      { shape: { type: 'sphere', radius: 3200, segments: 96 }, outside: 'water', surface: 'liner', cutaway: true },
      { shape: bulb(127, [0, 180]), inside: 'glass', outside: 'water', place },
      { shape: bulb(123, [0, 90]), ...inner, surface: 'photocathode', channel: 0 },
      { shape: bulb(123, [90, 180]), ...inner, surface: 'mirror' },
    ],
    sources: [
      {
        type: 'point',
        direction: [0.2, -0.9, 0.4],
        angles: [36, 44],
        wavelength: sampled(300, 600, 12, (nm) => (300 / nm) ** 2),
        share: 0.6,
      },
      {
        type: 'point',
        wavelength: sampled(360, 500, 14, bell(430, 25)),
        time: sampled(0, 30, 15, (ns) => Math.exp(-ns / 6)),
        share: 0.4,
      },
    ],
    readout: { jitter: sampled(-4, 4, 16, bell(0, 1.2)), charge: sampled(0, 2.5, 20, bell(1, 0.35)) },
    timeRange: [0, 64],
  };
}

export const OPTICAL_SCENES = [
  { name: 'prism', description: 'white light spread into a spectrum', file: prism },
  { name: 'caustic', description: "a glass ball's focus on a floor", file: caustic },
  {
    name: 'integrating-sphere',
    description: 'a white sphere with a small port, whose efficiency is known',
    file: integratingSphere,
  },
  { name: 'detector', description: '1,000 photomultipliers in water, as a million triangles', file: detector },
];
