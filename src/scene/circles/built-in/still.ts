import type { Random } from '../../../core/random.js';
import { Circle, RADIUS, X, Y } from '../layout.js';
import { BLUE, f, GREEN, RED, uniform, YELLOW, type Rgb, type SceneDefinition } from './definition.js';

type Palette = (random: Random) => Rgb;

const VIOLETS: Palette = (r) => [uniform(r, 0.1, 0.9), uniform(r, 0.2, 0.5), uniform(r, 0.5, 0.5)];
const OCHRES: Palette = (r) => [uniform(r, 0.3, 0.9), uniform(r, 0.1, 0.9), uniform(r, 0.1, 0.4)];
const GREENS: Palette = (r) => [uniform(r, 0.2, 0.5), uniform(r, 0.5, 0.5), uniform(r, 0.1, 0.4)];
const REDS: Palette = (r) => [uniform(r, 0.3, 0.9), uniform(r, 0.1, 0.3), uniform(r, 0.2, 0.2)];
export const ANY_COLOR: Palette = (r) => [r.unit(), r.unit(), r.unit()];

function scattered(count: number, radius: (random: Random) => number, palette: Palette) {
  const build: SceneDefinition['build'] = (scene, random) => {
    // The course's scenes draw depths first, which flat shading ignores.
    random.skip(count);
    for (let i = 0; i < count; i++) {
      const r = radius(random);
      scene.add(random.unit(), random.unit(), r, palette(random));
    }
  };
  return { count, build };
}

function largeWithSmallCorner(margin: number) {
  const { count, build: buildLarge } = scattered(10_000, () => 0.25, VIOLETS);
  const build: SceneDefinition['build'] = (scene, random) => {
    buildLarge(scene, random);
    for (let at = (count - 1000) * Circle.words; at < scene.circles.length; at += Circle.words) {
      scene.circles[at + RADIUS] = 0.05;
      scene.circles[at + X] = uniform(random, f(0.9) - f(margin), 0.1);
      scene.circles[at + Y] = uniform(random, margin, 0.1);
    }
  };
  return { count, build };
}

export const STILL_SCENES: readonly SceneDefinition[] = [
  {
    name: 'rgb',
    description: 'three overlapping circles',
    count: 3,
    build(scene) {
      scene.add(0.4, 0.5, 0.3, RED);
      scene.add(0.5, 0.5, 0.3, GREEN);
      scene.add(0.6, 0.5, 0.3, BLUE);
    },
  },
  {
    name: 'rgby',
    description: 'four overlapping circles',
    count: 4,
    build(scene) {
      scene.add(0.25, 0.25, 0.19, RED);
      scene.add(0.3, 0.3, 0.19, GREEN);
      scene.add(0.5, 0.5, 0.25, BLUE);
      scene.add(0.2, 0.2, 0.1, YELLOW);
    },
  },
  {
    name: 'pattern',
    description: 'a yellow grid over a red one',
    count: 16 * 16 + 31 * 31,
    build(scene) {
      const radius = 1 / 32;
      const grid = (across: number, start: number, color: Rgb) => {
        for (let i = 0; i < across * across; i++) {
          scene.add(start + (i % across) / 16, start + Math.floor(i / across) / 16, radius, color);
        }
      };
      grid(16, radius, RED);
      grid(31, 0, YELLOW);
    },
  },
  { name: 'rand10k', description: 'random circles', ...scattered(1e4, (r) => uniform(r, 0.02, 0.06), VIOLETS) },
  { name: 'rand100k', description: 'random circles', ...scattered(1e5, (r) => uniform(r, 0.02, 0.06), OCHRES) },
  { name: 'rand1M', description: 'small random circles', ...scattered(1e6, (r) => uniform(r, 0.009, 0.005), GREENS) },
  { name: 'micro2M', description: 'tiny random circles', ...scattered(2e6, () => 0.001, REDS) },
  { name: 'biglittle', description: 'large circles, and small ones at the top left', ...largeWithSmallCorner(0.85) },
  {
    name: 'littlebig',
    description: 'large circles, and small ones at the bottom right',
    ...largeWithSmallCorner(0.05),
  },
  {
    name: 'dust10M',
    description: 'tiny faint circles, evenly spread',
    count: 1e7,
    build(scene, random) {
      for (let i = 0; i < 1e7; i++) scene.add(random.unit(), random.unit(), 0.001, ANY_COLOR(random), 0.05);
    },
  },
  {
    name: 'cluster10M',
    description: 'tiny faint circles, crowded towards the centre',
    count: 1e7,
    build(scene, random) {
      const scatter = (spread: number) => f(0.5 + f(spread * f(random.unit() - random.unit())));
      for (let i = 0; i < 1e7; i++) {
        const u = random.unit();
        const spread = f(0.5 * u * u);
        scene.add(scatter(spread), scatter(spread), 0.001, ANY_COLOR(random), 0.002);
      }
    },
  },
];
