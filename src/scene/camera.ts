/** An orthographic camera that looks at the data from outside. */
import type { Vector } from '../core/vector.js';
import { CAMERA_OPTIONS, type CameraOptions } from '../options/view.js';

/** A camera's angles, in degrees. At 0, 0 it faces the xz plane. An orbit turns about the up axis. */
export interface Camera {
  readonly azimuth: number;
  readonly elevation: number;
  readonly upAxis: number;
}

/** Unit vectors in the data's space. `toward` points at the viewer. */
export interface CameraAxes {
  readonly right: Vector;
  readonly up: Vector;
  readonly toward: Vector;
}

/** The float32 factors of x, y, z and 1. */
export type AffineRow = readonly [number, number, number, number];

/** Rows that give a point's x, y and nearness. */
export type Projection = Readonly<Record<keyof CameraAxes, AffineRow>>;

/** Applies a row to the three values from `at`, in float32 and from left to right, as the kernels do. */
export function affine(row: AffineRow, values: Float32Array, at: number): number {
  const f = Math.fround;
  return f(f(f(f(row[0] * values[at]) + f(row[1] * values[at + 1])) + f(row[2] * values[at + 2])) + row[3]);
}

const PLANES: Record<'xy' | 'xz' | 'yz', Camera> = {
  xy: { azimuth: 0, elevation: 0, upAxis: 1 },
  xz: { azimuth: 0, elevation: 0, upAxis: 2 },
  yz: { azimuth: 90, elevation: 0, upAxis: 2 },
};

export function chooseCamera({ camera = [30, 20], up = CAMERA_OPTIONS.up.default }: CameraOptions): Camera {
  return typeof camera === 'string'
    ? PLANES[camera]
    : { azimuth: camera[0], elevation: camera[1], upAxis: 'xyz'.indexOf(up) };
}

/** Returns an angle's cosine and sine. They are exact at right angles, so that a view along an axis moves no point. */
function cosineAndSine(degrees: number): [number, number] {
  const exact = (value: number) => (degrees % 90 === 0 ? Math.round(value) + 0 : value);
  return [exact(Math.cos((degrees * Math.PI) / 180)), exact(Math.sin((degrees * Math.PI) / 180))];
}

/** Returns a camera's axes after `turns` turns of an orbit. */
export function cameraAxes({ azimuth, elevation, upAxis }: Camera, turns = 0): CameraAxes {
  const [cosA, sinA] = cosineAndSine(azimuth + 360 * (turns % 1));
  const [cosE, sinE] = cosineAndSine(elevation);
  // With y up, the camera starts on the z axis, as modelling programs have it.
  const rolled = ([a, b, c]: Vector): Vector => {
    if (upAxis === 1) return [a, c, -b];
    return upAxis === 0 ? [c, a, b] : [a, b, c];
  };
  return {
    right: rolled([cosA, sinA, 0]),
    up: rolled([-sinA * sinE, cosA * sinE, cosE]),
    toward: rolled([sinA * cosE, -cosA * cosE, sinE]),
  };
}

/** Returns how much of a point's height, and of its distance from the up axis, shows as height in an orbit. */
function orbitFactors({ elevation }: Camera): number[] {
  return cosineAndSine(elevation).map(Math.abs);
}

/**
 * Returns a function that gives how far across and up a point reaches in a whole orbit, from its offset from the pivot.
 */
export function orbitReach(camera: Camera): (offset: Vector) => [number, number] {
  const [cosE, sinE] = orbitFactors(camera);
  const { upAxis } = camera;
  return (offset) => {
    const radius = Math.sqrt(offset[(upAxis + 1) % 3] ** 2 + offset[(upAxis + 2) % 3] ** 2);
    return [radius, radius * sinE + Math.abs(offset[upAxis]) * cosE];
  };
}

export function describeCamera({ azimuth, elevation, upAxis }: Camera): string {
  return `azimuth ${azimuth}°, elevation ${elevation}°, ${'xyz'[upAxis]} up`;
}
