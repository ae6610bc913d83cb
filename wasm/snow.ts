// A step of the snow scenes, in AssemblyScript, whose float32 is four times as quick as JavaScript's Math.fround.
//
// The step gives the same bits as wgsl/render/animation/built-in/snow.wgsl. src/scene/circles/built-in/snow.ts is the host.

const DT: f32 = 1.0 / 60;

/** A block of this many flakes stays in the cache for all its steps. */
export const MOST_FLAKES = 512;
/** The noise is two permutations of 256 bytes, P and Q, and 256 values. */
export const PERMUTATIONS: usize = 1024;
const P: usize = PERMUTATIONS;
const Q: usize = P + 256;
export const NOISE_VALUES: usize = Q + 256;
export const CIRCLES: usize = NOISE_VALUES + 4 * 256;
export const VELOCITIES: usize = CIRCLES + 32 * MOST_FLAKES;

function shuffled(permutation: usize, key: i32): i32 {
  return load<u8>(permutation + (key & 255));
}

function noise(permutation: usize, x: i32, y: i32, z: i32): f32 {
  return load<f32>(NOISE_VALUES + 4 * shuffled(permutation, shuffled(permutation, shuffled(permutation, x) + y) + z));
}

function stepFlake(circle: usize, velocity: usize, index: i32): void {
  let x = load<f32>(circle);
  let y = load<f32>(circle, 4);
  const z = load<f32>(circle, 8);
  const radius = load<f32>(circle, 12);
  let vx = load<f32>(velocity);
  let vy = load<f32>(velocity, 4);

  // Lanes are quicker to truncate together than one by one.
  const cell = i32x4.trunc_sat_f32x4_s(f32x4.mul(v128.load(circle), f32x4(10, 10, 255, 0)));
  const column = i32x4.extract_lane(cell, 0);
  const row = i32x4.extract_lane(cell, 1);
  const depthCell = i32x4.extract_lane(cell, 2);
  const nearness: f32 = z < 0 ? 1 : 1 - z < 0.1 ? 0.1 : 1 - z;
  const gustX = noise(P, column * index, row, depthCell);
  const gustY = noise(Q, column, row, depthCell);
  x += vx * DT;
  y += vy * DT;
  vx += nearness * (gustX * 7.5 - 2 * vx) * DT;
  vy += nearness * (gustY * 5 - 1.8 - 2 * vy) * DT;
  if (y + radius < 0 || x + radius < 0 || x - radius > 1) {
    const across = noise(P, <i32>(x * 255) * index, <i32>(y * 255), depthCell);
    vx = 2 * noise(Q, <i32>(x * 255), <i32>(y * 255), depthCell);
    vy = 0;
    x = across * 0.5 + 0.5;
    y = radius + 1.35;
  }
  store<f32>(circle, x);
  store<f32>(circle, y, 4);
  store<f32>(velocity, vx);
  store<f32>(velocity, vy, 4);
}

/** Steps the flakes at CIRCLES and VELOCITIES, which the scene numbers from `first`. */
export function step(first: i32, count: i32): void {
  for (let i = 0; i < count; i++) stepFlake(CIRCLES + 32 * i, VELOCITIES + 16 * i, first + i);
}
