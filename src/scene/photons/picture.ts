/** Frames that show a run's photons: a map of the light on its surfaces, or its hits as circles. */
import type { OpticalScene } from '../../compute/photons/optical-scene.js';
import { sequenceOf } from '../../compute/photons/sequence.js';
import { countPhotons, plannedPhotons, transportOn } from '../../compute/photons/simulate.js';
import { sortedQuantile } from '../../core/math.js';
import { packed } from '../../data/column.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { withDefaults } from '../../options/option.js';
import { PHOTON_PICTURE_OPTIONS, type PhotonPictureOptions } from '../../options/photons.js';
import { plainBackground } from '../background.js';
import { particleScene } from '../particles/particle-scene.js';
import type { Scene } from '../scene.js';
import { LandingList } from './landings.js';
import { photonMap } from './map.js';

/** Their points just fit the smallest binding. */
const MOST_PICTURED = 8e6;

/** @internal */
export const HITS_LOOK = { shading: 'flat', background: '#0c0c14' } as const;

/** @internal Collects the records of an unweighted run's first photons, and makes a scene of them. */
export class RecordCollector extends LandingList {
  readonly keep: 'landings' | 'hits';

  constructor(
    private readonly optics: OpticalScene,
    kind = optics.world.scene.picture.kind ?? (optics.world.channelCount > 0 ? 'hits' : 'map'),
  ) {
    super(MOST_PICTURED);
    this.keep = kind === 'map' ? 'landings' : 'hits';
  }

  async scene(frames: number, legend = false): Promise<Scene | undefined> {
    const { world, name } = this.optics;
    const { x, y, z, wavelength, time } = await this.finish();
    if (x.length === 0) return undefined;
    if (this.keep === 'landings')
      return {
        name,
        frameCount: frames,
        layers: [photonMap(world, new Float32Array(packed([x, y, z])), wavelength)],
        background: plainBackground([0, 0, 0, 1]),
        defaults: { camera: world.scene.picture.camera },
        orbit: frames,
      };

    const sorted = time.slice(0, 2 ** 16).sort();
    const [early, late] = [0.005, 0.95].map((fraction) => sortedQuantile(sorted, fraction));
    const style = {
      color: 'time, ns',
      colormap: 'plasma_r',
      colorRange: early < late ? ([early, late] as const) : undefined,
      ...HITS_LOOK,
    } as const;
    const hits = await particleScene(
      { x, y, z, 'time, ns': time },
      { ...style, camera: world.scene.picture.camera, orbit: frames > 1 && frames, alpha: 0.5, legend },
    );
    const { layers, background, defaults, orbit } = hits;
    return { name, frameCount: frames, layers, background, defaults, orbit };
  }
}

/** Runs up to eight million photons, unweighted, to make a scene of them. Undefined if none ends where it could be seen. */
export async function photonPicture(
  renderer: Backend,
  scene: OpticalScene,
  options: PhotonPictureOptions = {},
): Promise<Scene | undefined> {
  const { kind, frames, seed, signal } = withDefaults(
    PHOTON_PICTURE_OPTIONS,
    checkOptions(PHOTON_PICTURE_OPTIONS, options),
  );
  const collector = new RecordCollector(scene, kind);
  const photons = Math.min(MOST_PICTURED, plannedPhotons(await sequenceOf(scene, { seed, signal }), options));
  const transport = await transportOn(renderer, scene);
  await countPhotons(transport, scene, { seed, signal, photons, keep: collector.keep }, collector).finally(() =>
    transport.dispose(),
  );
  return collector.scene(frames);
}
