/** Frames that show a run's photons: a map of the light on its surfaces, or its hits as circles. */
import { awaitedLater, requireInteger } from '../../core/errors.js';
import { quantile, sum } from '../../core/math.js';
import { MapPainter } from '../../photons/gpu-map.js';
import { photonMap, type PhotonMap } from '../../photons/map.js';
import { ReferenceMap } from '../../photons/reference-map.js';
import { particleScene } from '../circles/particle-scene.js';
import type { Renderer } from '../renderer.js';
import type { Scene, Script } from '../scene.js';
import type { OpticalScene } from './optical-scene.js';
import { plannedPhotons, simulatePhotons, type PhotonOptions, type PhotonRecords } from './simulate.js';

export interface PhotonPictureOptions extends Pick<PhotonOptions, 'photons' | 'seed' | 'signal'> {
  /** The default is the scene's own choice; or else hits if it has channels, and a map if not. */
  readonly kind?: 'map' | 'hits';
  /** The frames of one orbit. The default is 1. */
  readonly frames?: number;
}

/** Their points just fit the smallest binding. */
const MOST_PICTURED = 8e6;

function mapScript(map: PhotonMap, frames: number): Script {
  return {
    isTransparent: false,
    onGpu({ gpu }, canvas) {
      const painter = awaitedLater(MapPainter.create(gpu, map));
      return {
        async record(frame, batch) {
          batch.run((await painter).prepare(canvas, frame / frames));
          return undefined;
        },
        downloadState: () => undefined,
        dispose: async () => (await painter.catch(() => undefined))?.dispose(),
      };
    },
    onCpu(size) {
      const reference = new ReferenceMap(map);
      return {
        async paint(frame) {
          const began = performance.now();
          return { image: await reference.draw(size, frame / frames), times: { gather: performance.now() - began } };
        },
        dispose: () => Promise.resolve(),
      };
    },
  };
}

/** @internal Collects the records of an unweighted run's first photons, and makes a scene of them. */
export class Album {
  readonly recordUpTo = MOST_PICTURED;
  readonly keep: 'landings' | 'hits';
  private readonly batches: Pick<PhotonRecords, 'position' | 'wavelength' | 'time'>[] = [];

  constructor(
    private readonly optics: OpticalScene,
    kind = optics.world.scene.picture.kind ?? (optics.world.channelCount > 0 ? 'hits' : 'map'),
  ) {
    this.keep = kind === 'map' ? 'landings' : 'hits';
  }

  readonly onRecords = ({ photon, position, wavelength, time }: PhotonRecords): void => {
    const count = 1 + photon.findLastIndex((number) => number < MOST_PICTURED);
    if (count > 0)
      this.batches.push({
        position: position.slice(0, 3 * count),
        wavelength: wavelength.slice(0, count),
        time: time.slice(0, count),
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
        script: mapScript(photonMap(world, positions, this.joined('wavelength')), frames),
      };

    const time = this.joined('time');
    const [x, y, z] = [0, 1, 2].map((axis) => time.map((_, i) => positions[3 * i + axis]));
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
    return { name, frameCount: frames, script: hits.script };
  }

  private joined(field: 'position' | 'wavelength' | 'time'): Float32Array {
    const whole = new Float32Array(sum(this.batches.map((batch) => batch[field].length)));
    this.batches.reduce((at, batch) => (whole.set(batch[field], at), at + batch[field].length), 0);
    return whole;
  }
}

/** Runs up to eight million photons, unweighted, to make a scene of them. Undefined if none ends where it could be seen. */
export async function photonPicture(
  renderer: Renderer,
  scene: OpticalScene,
  options: PhotonPictureOptions = {},
): Promise<Scene | undefined> {
  const { kind, frames = 1, seed, signal } = options;
  requireInteger('the number of frames', frames, 1, 2 ** 31 - 1);
  const album = new Album(scene, kind);
  const photons = Math.min(MOST_PICTURED, plannedPhotons(scene, options));
  await simulatePhotons(renderer, scene, { seed, signal, photons, keep: album.keep, onRecords: album.onRecords });
  return album.scene(frames);
}
