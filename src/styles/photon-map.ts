/** The light that landed on an optical scene's surfaces. */
import type { Size } from '../core/image.js';
import { Range } from '../core/range.js';
import { plainBackground } from '../scene/background.js';
import type { Camera } from '../scene/camera.js';
import type { Layer } from '../scene/layer.js';
import { passOf } from '../scene/pass.js';
import type { PhotonMapLayer } from '../scene/photons/map.js';
import { seenBy, windowAround } from '../scene/view.js';

export function mapLayer(name: string, map: PhotonMapLayer): Layer {
  const { world, centre, width } = map;
  // A width that the scene gives is the picture's. One that was fitted spans its shorter side.
  const window = (cell: Size, camera?: Camera) =>
    windowAround(seenBy(camera, centre), [
      width / 2,
      (world.scene.picture.width === undefined ? width : (width * cell.height) / cell.width) / 2,
    ]);
  return {
    name,
    frameCount: 1,
    hasDepth: true,
    usual: { perspective: false },
    background: plainBackground([0, 0, 0, 1]),
    pass: passOf(map, {
      gpu: () => import('../render/photons/gpu-pass.js'),
      cpu: () => import('../render/photons/cpu-pass.js'),
      reference: () => import('../render/photons/cpu-pass.js'),
    }),
    survey: () => Promise.resolve({ bounds: { box: centre.map((at) => new Range(at, at)), window } }),
    settled: () => ({}),
  };
}
