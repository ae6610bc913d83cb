/** Frames that show a run's photons: a map of the light on its surfaces, or its hits as circles. */
import type { OpticalScene } from '../compute/photons/optical-scene.js';
import { sequenceOf } from '../compute/photons/sequence.js';
import { countPhotons, plannedPhotons, transportOn } from '../compute/photons/simulate.js';
import { sortedQuantile } from '../core/math.js';
import { packed } from '../data/column.js';
import type { Backend } from '../gpu/backend.js';
import { checkOptions } from '../options/check.js';
import { withDefaults } from '../options/option.js';
import { PHOTON_PICTURE_OPTIONS, type PhotonPictureOptions } from '../options/photons.js';
import type { SceneOptions } from '../options/scene.js';
import { LandingList } from '../scene/photons/landings.js';
import { photonMap } from '../scene/photons/map.js';
import type { Scene } from '../scene/scene.js';
import { mapLayer } from '../styles/photon-map.js';
import { composeOne } from './compose.js';
import { createScene } from './library.js';

/** The most photons in a picture. Their points just fit the smallest binding. */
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

  /**
   * Makes the scene, or returns undefined if there are no records. `picture` has the size, and `frames` are those of
   * one orbit.
   */
  async scene(frames: number, legend = false, picture: SceneOptions = {}): Promise<Scene | undefined> {
    const { world, name } = this.optics;
    const { x, y, z, wavelength, time } = await this.finish();
    if (x.length === 0) return undefined;
    const panel = { camera: world.scene.picture.camera, orbit: frames > 1 && frames };
    if (this.keep === 'landings')
      return composeOne(
        mapLayer(name, photonMap(world, new Float32Array(packed([x, y, z])), wavelength)),
        picture,
        panel,
      );

    const sorted = time.slice(0, 2 ** 16).sort();
    const [early, late] = [0.005, 0.95].map((fraction) => sortedQuantile(sorted, fraction));
    const style = {
      color: 'time, ns',
      colormap: 'plasma_r',
      colorRange: early < late ? ([early, late] as const) : undefined,
      ...HITS_LOOK,
    } as const;
    const description = { input: { x, y, z, 'time, ns': time }, ...picture, ...style, ...panel, alpha: 0.5, legend };
    return { ...(await createScene(description)), name, fingerprint: undefined };
  }
}

/**
 * Runs up to eight million photons, unweighted, to make a scene of them. Returns undefined if none ends where it could
 * be seen.
 */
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
