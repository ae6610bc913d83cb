/** Frames that show a run's photons: a map of the light on its surfaces, or its hits as circles. */
import type { OpticalScene } from '../../compute/photons/optical-scene.js';
import { plannedPhotons, simulatePhotons } from '../../compute/photons/simulate.js';
import { quantile, sum } from '../../core/math.js';
import type { Backend } from '../../gpu/backend.js';
import { checkOptions } from '../../options/check.js';
import { withDefaults } from '../../options/option.js';
import { PHOTON_PICTURE_OPTIONS, type PhotonPictureOptions, type PhotonRecords } from '../../options/photons.js';
import { plainBackground } from '../background.js';
import { particleScene } from '../particles/particle-scene.js';
import type { Scene } from '../scene.js';
import { photonMap } from './map.js';

/** Their points just fit the smallest binding. */
const MOST_PICTURED = 8e6;

/** @internal Collects the records of an unweighted run's first photons, and makes a scene of them. */
export class RecordCollector {
  readonly recordUpTo = MOST_PICTURED;
  readonly keep: 'landings' | 'hits';
  /** Late times are kept from the first hit's, so that float32 can hold them. */
  private origin: number | undefined;
  private readonly batches: Pick<PhotonRecords, 'position' | 'wavelength' | 'time'>[] = [];

  constructor(
    private readonly optics: OpticalScene,
    kind = optics.world.scene.picture.kind ?? (optics.world.channelCount > 0 ? 'hits' : 'map'),
  ) {
    this.keep = kind === 'map' ? 'landings' : 'hits';
  }

  readonly onRecords = ({ photon, position, wavelength, preciseTime }: PhotonRecords): void => {
    const origin = (this.origin ??= this.optics.world.epochs ? preciseTime.at(0) : 0) ?? 0;
    const count = 1 + photon.findLastIndex((number) => number < MOST_PICTURED);
    if (count > 0)
      this.batches.push({
        position: position.slice(0, 3 * count),
        wavelength: wavelength.slice(0, count),
        time: new Float32Array(
          origin ? preciseTime.subarray(0, count).map((time) => time - origin) : preciseTime.subarray(0, count),
        ),
      });
  };

  async scene(frames: number, legend = false): Promise<Scene | undefined> {
    const { world, name } = this.optics;
    if (this.batches.length === 0) return undefined;
    const positions = this.joined('position');
    if (this.keep === 'landings')
      return {
        name,
        frameCount: frames,
        layers: [photonMap(world, positions, this.joined('wavelength'))],
        background: plainBackground([0, 0, 0, 1]),
        defaults: { camera: world.scene.picture.camera },
        orbit: frames,
      };

    const since = this.joined('time');
    const time = this.origin ? Float64Array.from(since, (value) => value + (this.origin ?? 0)) : since;
    const [x, y, z] = [0, 1, 2].map((axis) => since.map((_, i) => positions[3 * i + axis]));
    const [early, late] = [0.005, 0.95].map((fraction) => quantile(time.subarray(0, 2 ** 16), fraction));
    const style = {
      color: 'time, ns',
      colormap: 'plasma_r',
      colorRange: early < late ? ([early, late] as const) : undefined,
      shading: 'flat',
      background: '#0c0c14',
    } as const;
    const hits = await particleScene(
      { x, y, z, 'time, ns': time },
      { ...style, camera: world.scene.picture.camera, orbit: frames > 1 && frames, alpha: 0.5, legend },
    );
    const { layers, background, defaults, orbit } = hits;
    return { name, frameCount: frames, layers, background, defaults, orbit };
  }

  private joined(field: 'position' | 'wavelength' | 'time'): Float32Array {
    const whole = new Float32Array(sum(this.batches.map((batch) => batch[field].length)));
    this.batches.reduce((at, batch) => (whole.set(batch[field], at), at + batch[field].length), 0);
    return whole;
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
  const photons = Math.min(MOST_PICTURED, plannedPhotons(scene, options));
  await simulatePhotons(renderer, scene, {
    seed,
    signal,
    photons,
    keep: collector.keep,
    onRecords: collector.onRecords,
  });
  return collector.scene(frames);
}
