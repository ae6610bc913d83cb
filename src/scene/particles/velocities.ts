import { VELOCITY_WORDS } from '../circles/layout.js';
import type { Move } from '../circles/shown.js';
import { circleColumns, inDrawOrder } from './columns.js';
import type { ParticleLayer } from './layer.js';

/**
 * Returns the file's velocities for an animation, in draw order and in sides of the unit square per second. A missing
 * one is 0.
 */
export async function startingVelocities(layer: ParticleLayer, { scale }: Move): Promise<Float32Array> {
  const { vx, vy, vz } = (await layer.particles.require(0)).columns;
  if (!vx && !vy && !vz) return new Float32Array(0);
  const { count, parts } = await inDrawOrder({ ...(await circleColumns(layer, 0)), parts: [vx, vy, vz] });
  const velocities = new Float32Array(VELOCITY_WORDS * count);
  parts.forEach((values, axis) => {
    for (let row = 0; values && row < count; row++)
      velocities[VELOCITY_WORDS * row + axis] = (values[row] || 0) * (scale.at(axis) ?? 1);
  });
  return velocities;
}
