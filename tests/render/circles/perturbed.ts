// Software drivers fuse no arithmetic, so their pixels stay the same when an `exact()` that a GPU needs is lost.
// With a bit set in the zero that `exact()` applies, each call moves its result, and losing one changes the picture.
import { createHash } from 'node:crypto';
import { Job } from '../../../src/render/circles/layout.js';
import { Random } from '../../../src/core/random.js';
import { customScene } from '../../../src/index.js';
import { drawImage, makeCircles } from '../../support/pictures.js';

export const SHADINGS = ['flat', 'sphere', 'snow'];

export async function perturbedHash(gpu, shading) {
  const random = new Random(1);
  const u = () => random.unit();
  const circles = makeCircles(200, () => [u(), u(), u(), 0.2 * u() ** 3, u(), u(), u(), 0.5 + 0.5 * u()]);
  const { pack } = Job;
  Job.pack = (job) => pack({ ...job, zero: 0x100 });
  try {
    const { pixels } = await drawImage(gpu, customScene({ circles, shading, background: '#0008' }), { width: 250 });
    return createHash('sha256').update(pixels).digest('hex');
  } finally {
    Job.pack = pack;
  }
}
