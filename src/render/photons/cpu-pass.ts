/** A picture of a photon map on the CPU. wgsl/render/photons/map.wgsl explains the method. */
import { cloudOfPacked } from '../../compute/kdtree/cloud.js';
import { HostSearch } from '../../compute/kdtree/host-search.js';
import { HostTree } from '../../compute/kdtree/host-tree.js';
import { nextBoundary } from '../../compute/photons/reference-boundary.js';
import { normalOf, RayGrid } from '../../compute/photons/reference-rays.js';
import { breakpoints, materialOf, curveAt } from '../../compute/photons/tables.js';
import type { Canvas } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { add, dot, scaled, unit, type Vector } from '../../core/vector.js';
import type { StageTimes } from '../../gpu/commands.js';
import type { CpuPass, ReferencePass } from '../../scene/pass.js';
import {
  exposureOf,
  MAP,
  MAP_LOOK,
  MAP_SPACE,
  mapRays,
  SHEEN_COLOR,
  spectralColor,
  type PhotonMapLayer,
} from '../../scene/photons/map.js';
import type { View } from '../../scene/view.js';

export function openOnCpu(layer: PhotonMapLayer): CpuPass {
  return new CpuMap(layer);
}

/** Opens the reference, which is the CPU renderer itself, since that is already plain. */
export function openReference(layer: PhotonMapLayer): ReferencePass {
  const map = new CpuMap(layer);
  return { draw: (frame, view, image) => map.draw(frame, view, image).then(() => []) };
}

class CpuMap implements CpuPass {
  private readonly grid: RayGrid;
  private readonly tree: HostTree;
  private readonly spectrum = Array.from({ length: MAP.SPECTRUM_SIZE }, (_, nm) => spectralColor(nm + 0.5));
  private readonly search: HostSearch;
  private readonly nearest = { indices: new Uint32Array(MAP.K), squares: new Float64Array(MAP.K) };

  constructor(private readonly map: PhotonMapLayer) {
    this.grid = new RayGrid(map.world);
    this.tree = new HostTree(map.points, MAP_SPACE);
    this.search = new HostSearch(this.tree.data);
  }

  async draw(frame: number, view: View, { pixels, ...size }: Canvas): Promise<{ times: StageTimes }> {
    const began = performance.now();
    const { corner, across, down, forward, blur } = mapRays(this.map, view, frame);
    const exposure = await exposureOf(this.map, this.tree);
    pixels.fill(255);
    for (let pixel = 0; pixel < pixels.length / 4; pixel++) {
      const column = pixel % size.width;
      const row = Math.floor(pixel / size.width);
      if (column === 0) await pause();
      const sights = [0, 1, 2, 3].map((i) =>
        this.look(
          add(corner, add(scaled(across, column + 0.25 + (i % 2) / 2), scaled(down, row + 0.25 + (i >> 1) / 2))),
          forward,
        ),
      );
      const { landing } = sights[3];
      const sheen = scaled(
        SHEEN_COLOR,
        sights.reduce((total, sight) => total + sight.sheen / 4, 0),
      );
      const light = landing ? add(sheen, scaled(this.lightAt(landing, blur), exposure)) : sheen;
      const spill = MAP_LOOK.SPILL * Math.max(...light);
      light.forEach((value, channel) => {
        pixels[4 * pixel + channel] = Math.round(255 * (1 - Math.exp(-Math.max(value, 0) - spill)) ** (1 / 2.2));
      });
    }
    return { times: { gather: performance.now() - began } };
  }

  private look(start: Vector, forward: Vector): { sheen: number; landing?: Vector } {
    const { scene, solids, corners } = this.map.world;
    const indexOf = (name?: string) => curveAt(breakpoints(materialOf(scene, name).index), 550);
    let origin = start;
    let direction = forward;
    let sheen = 0;
    let last = [] as readonly number[];
    for (let turn = 0; turn < MAP.MOST_CROSSINGS; turn++) {
      const hit = nextBoundary(this.map.world, this.grid, origin, direction, last);
      if (!hit) break;
      origin = add(origin, scaled(direction, hit.distance));
      last = hit.faces;
      const { surface, cutaway } = scene.solids[solids[hit.triangle]];
      const cosine = -dot(hit.normal, direction);
      if (cutaway && dot(normalOf(corners, hit.faces[0]), direction) < 0) continue;
      if (surface !== undefined) return { sheen: sheen + MAP_LOOK.MATT_SHEEN * (0.4 + 0.6 * cosine), landing: origin };
      sheen += MAP_LOOK.GLASS_SHEEN + MAP_LOOK.RIM_SHEEN * (1 - cosine) ** 4;
      const ratio = indexOf(hit.before) / indexOf(hit.beyond);
      const refracted = Math.sqrt(1 - ratio * ratio * (1 - cosine * cosine));
      direction = unit(
        refracted >= 0
          ? add(scaled(direction, ratio), scaled(hit.normal, ratio * cosine - refracted))
          : add(direction, scaled(hit.normal, 2 * cosine)),
      );
    }
    return { sheen };
  }

  private lightAt(position: Vector, blur: number): Vector {
    const { indices, squares } = this.nearest;
    let total: Vector = [0, 0, 0];
    let count = 0;
    let radius2 = blur * blur;
    const take = (index: number, square: number) => {
      total = add(total, scaled(this.spectrum[this.map.wavelengths[index]], Math.max(0, 1 - square / radius2)));
      return ++count >= MAP.MOST_GATHERED;
    };
    this.search.aimAt(cloudOfPacked(Float32Array.from(position), 3), 0);
    for (let turn = 1; ; turn++, radius2 /= 4) {
      const wider = scaled(total, 1 / (4 * radius2));
      total = [0, 0, 0];
      count = 0;
      this.search.findWithin(Math.sqrt(radius2), take);
      if (turn > 1 && count < MAP.K) return wider;
      if (count < MAP.MOST_GATHERED || turn === MAP.MOST_NARROWINGS) break;
    }
    if (count < MAP.K) {
      this.search.findNearest(indices, squares);
      total = [0, 0, 0];
      radius2 = clamp(squares[MAP.K - 1], radius2, MAP_LOOK.MOST_BLUR * blur * blur);
      squares.forEach((square, i) => {
        if (square < Infinity) take(indices[i], square);
      });
    }
    return scaled(total, 1 / radius2);
  }
}
