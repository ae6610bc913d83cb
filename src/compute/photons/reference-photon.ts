/** The optical model, one photon at a time in float64, with random numbers of its own. */
import { sum } from '../../core/math.js';
import { add, combine, cross, dot, scaled, subtract, unit, vectorAt, type Vector } from '../../core/vector.js';
import { EVENTS, LEAST_WEIGHT, LIGHT_SPEED, OUTCOMES, Photon } from './layout.js';
import { nextBoundary } from './reference-boundary.js';
import { filmResponse } from './reference-film.js';
import type { RayGrid } from './reference-rays.js';
import type { Distribution, Property, SceneFile } from './schema.js';
import { basisAlong } from './shapes.js';
import { inverseCdf, materialOf, valueAt, type Table } from './tables.js';
import type { World } from './world.js';

type Material = SceneFile['materials'][string];
type Surface = SceneFile['surfaces'][string];
type Flag = keyof typeof OUTCOMES | keyof typeof EVENTS;

const BITS = { ...OUTCOMES, ...EVENTS };
const inverses = new WeakMap<object, Table>();

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

export class ReferencePhoton {
  position: Vector = [0, 0, 0];
  direction: Vector = [0, 0, 1];
  polarization: Vector = [1, 0, 0];
  wavelength = 0;
  time = 0;
  weight = 1;
  flags = 0;
  triangle = -1;
  /** Its source, or its row of a file. */
  source = 0;
  /** Those of the boundary that it is on. */
  private faces: readonly number[] = [];
  private isEnded = false;
  private draws = 0;
  private readonly keys: readonly [number, number];

  constructor(
    private readonly world: World,
    private readonly grid: RayGrid,
    private readonly usesWeights: boolean,
    seed: number,
    number: number,
  ) {
    const salt = scramble(seed + 1) + Math.floor(number / 2 ** 32);
    this.keys = [scramble(scramble(number) ^ salt), scramble(number + scramble(salt))];
    this.emit(number);
    for (let step = 0; step < world.scene.maxSteps && !this.isEnded; step++) this.step();
    if (!this.isEnded) this.mark('stepLimit');
  }

  uniform(): number {
    return ((scramble(scramble(this.keys[0] + this.draws++) ^ this.keys[1]) >>> 0) + 0.5) / 2 ** 32;
  }

  draw(distribution: Distribution): number {
    if (typeof distribution === 'number') return distribution;
    const table = inverses.get(distribution) ?? inverseCdf(distribution);
    inverses.set(distribution, table);
    return valueAt(table, this.uniform());
  }

  private at(property: Property): number {
    return typeof property === 'number' ? property : valueAt(property, this.wavelength);
  }

  private mark(flag: Flag): void {
    this.flags = (this.flags | (1 << BITS[flag])) >>> 0;
    this.isEnded ||= flag in OUTCOMES;
  }

  /** Turns a loss into weight, down to LEAST_WEIGHT, and draws for the rest of it. */
  private survives(chance: number, otherwise: Flag): boolean {
    const weight = this.weight * chance;
    this.weight = Math.max(weight, LEAST_WEIGHT);
    if (weight < LEAST_WEIGHT && this.uniform() * LEAST_WEIGHT >= weight) this.mark(otherwise);
    return !this.isEnded;
  }

  private pick(weights: readonly number[]): number {
    let left = this.uniform() * sum(weights);
    return weights.findIndex((weight) => (left -= weight) < 0);
  }

  private around(axis: Vector, cosine: number): Vector {
    const [angle, sine] = [2 * Math.PI * this.uniform(), Math.sqrt(Math.max(0, 1 - cosine * cosine))];
    return combine(basisAlong(axis), [sine * Math.cos(angle), sine * Math.sin(angle), cosine]);
  }

  private turn(direction: Vector, polarization: Vector = [0, 0, 0]): void {
    this.direction = unit(direction);
    const across = subtract(polarization, scaled(this.direction, dot(polarization, this.direction)));
    this.polarization = dot(across, across) > 1e-6 ? unit(across) : this.around(this.direction, 0);
  }

  private emit(number: number): void {
    const { given, scene } = this.world;
    if (given) {
      this.source = number % (given.length / Photon.words);
      const record = given.subarray(this.source * Photon.words);
      const vectorOf = (field: 'position' | 'direction' | 'polarization') =>
        vectorAt(record.subarray(Photon.offsets[field]), 0);
      [this.position, this.wavelength, this.time] = [
        vectorOf('position'),
        record[Photon.offsets.wavelength],
        record[Photon.offsets.time],
      ];
      this.flags = new Uint32Array(record.buffer, record.byteOffset)[Photon.offsets.flags];
      this.turn(vectorOf('direction'), vectorOf('polarization'));
      return;
    }
    const sources = scene.sources.filter((source) => source.type !== 'file');
    this.source = this.pick(sources.map(({ share }) => share));
    const source = sources[this.source];
    let [offset, cosine]: [Vector, number] = [[0, 0, 0], 1];
    if (source.type === 'point') {
      const [near, far] = source.angles.map((angle) => Math.cos((angle * Math.PI) / 180));
      cosine = near + (far - near) * this.uniform();
    } else if (source.type === 'beam' && source.size) {
      offset = combine(basisAlong(source.direction), [
        source.size[0] * (this.uniform() - 0.5),
        source.size[1] * (this.uniform() - 0.5),
        0,
      ]);
    } else {
      offset = scaled(this.around(source.direction, 0), source.radius * Math.sqrt(this.uniform()));
      if (source.type === 'disc') cosine = Math.sqrt(this.uniform());
    }
    [this.position, this.wavelength, this.time] = [
      add(source.position, offset),
      this.draw(source.wavelength),
      this.draw(source.time) - (this.world.epochs?.[this.source] ?? 0),
    ];
    this.turn(this.around(source.direction, cosine), source.polarization && unit(source.polarization));
  }

  private step(): void {
    const { scene, solids } = this.world;
    const hit = nextBoundary(this.world, this.grid, this.position, this.direction, this.faces);
    if (!hit) {
      this.mark('escaped');
      return;
    }
    const { surface } = scene.solids[solids[hit.triangle]];
    const [before, beyond] = [hit.before, hit.beyond].map((name) => materialOf(scene, name));
    [this.triangle, this.faces] = this.travel(before, hit.distance) ? [hit.triangle, hit.faces] : [-1, []];
    if (this.triangle < 0) return;
    this.meet(
      hit.normal,
      this.at(before.index),
      this.at(beyond.index),
      surface === undefined ? undefined : scene.surfaces[surface],
    );
  }

  /** Returns whether the photon gets all the way. */
  private travel({ index, absorptionLength, scatteringLength, components }: Material, distance: number): boolean {
    const parts: Material['components'] = absorptionLength
      ? [{ absorptionLength, reemission: 0, delay: 0 }, ...components]
      : components;
    const isWeighted = this.usesWeights && this.weight > LEAST_WEIGHT;
    const rates = parts.map((part) => 1 / this.at(part.absorptionLength));
    const drawnRates = isWeighted ? rates.map((rate, i) => rate * this.at(parts[i].reemission)) : rates;
    const toAbsorption = -Math.log(this.uniform()) / sum(drawnRates);
    const toScatter = scatteringLength ? -Math.log(this.uniform()) * this.at(scatteringLength) : Infinity;
    const travelled = Math.min(toAbsorption, toScatter, distance);
    this.position = add(this.position, scaled(this.direction, travelled));
    this.time += (travelled * this.at(index)) / LIGHT_SPEED;
    if (!this.survives(Math.exp((sum(drawnRates) - sum(rates)) * travelled), 'absorbedInBulk')) return false;
    if (travelled === distance) return true;

    if (travelled === toScatter) {
      let cosine;
      do cosine = 2 * this.uniform() - 1;
      while (this.uniform() > 1 - cosine * cosine);
      this.mark('scattered');
      this.turn(this.around(this.polarization, cosine), this.polarization);
      return false;
    }
    const { reemission, spectrum = 0, delay } = parts[this.pick(drawnRates)];
    if (!isWeighted && this.uniform() >= this.at(reemission)) this.mark('absorbedInBulk');
    else this.reemit('reemittedInBulk', spectrum, delay);
    return false;
  }

  private reemit(flag: Flag, spectrum: Distribution, delay: Distribution = 0): void {
    this.mark(flag);
    this.wavelength = this.draw(spectrum);
    this.time += this.draw(delay);
    this.turn(this.around([0, 0, 1], 2 * this.uniform() - 1));
  }

  private meet(normal: Vector, before: number, beyond: number, surface: Surface | undefined): void {
    const { direction, polarization } = this;
    const cosine = Math.min(1, -dot(direction, normal));
    const sideways = cross(direction, normal);
    const sAxis = dot(sideways, sideways) > 1e-20 ? unit(sideways) : polarization;
    const isS = this.uniform() < dot(polarization, sAxis) ** 2;
    const ratio = before / beyond;
    const refracted = Math.sqrt(1 - ratio * ratio * (1 - cosine * cosine));
    const mirrored = add(direction, scaled(normal, 2 * cosine));

    const leave = (reflects: boolean) => {
      const next = reflects ? mirrored : add(scaled(direction, ratio), scaled(normal, ratio * cosine - refracted));
      if (reflects) this.mark('specularlyReflected');
      this.turn(next, isS ? sAxis : cross(sAxis, next));
    };
    const fresnel = () => {
      const [first, second] = isS ? [before * cosine, beyond * refracted] : [beyond * cosine, before * refracted];
      leave(!(refracted > 0) || this.uniform() < ((first - second) / (first + second)) ** 2);
    };
    const diffuse = () => {
      this.mark('diffuselyReflected');
      this.turn(this.around(normal, Math.sqrt(this.uniform())));
    };
    const mirror = () => {
      this.mark('specularlyReflected');
      this.turn(mirrored, subtract(scaled(normal, 2 * dot(polarization, normal)), polarization));
    };
    const detect = () => this.mark('detected');
    const passing = (then: () => void) => () => {
      this.mark('passedSurface');
      then();
    };
    if (!surface) {
      fresnel();
      return;
    }

    if (surface.type === 'film') {
      const film = [this.at(surface.index), this.at(surface.extinction)] as const;
      const { reflected, transmitted } = filmResponse(
        before,
        film,
        beyond,
        surface.thickness / this.wavelength,
        cosine,
        isS,
      );
      const passed = surface.opaque || !(refracted > 0) ? 0 : transmitted;
      const absorbed = Math.max(0, 1 - reflected - passed);
      const [detected, diffused] = [absorbed * this.at(surface.detect), reflected * this.at(surface.diffuse)];
      this.decide(absorbed - detected, [[detected, detect], [diffused, diffuse], [reflected - diffused, () => leave(true)], [passed, passing(() => leave(false))]]); // prettier-ignore
      return;
    }
    const [absorbed, diffused, reflected] = [
      this.at(surface.absorb),
      this.at(surface.diffuse),
      this.at(surface.specular),
    ];
    const reflections = [[diffused, diffuse], [reflected, mirror]] as const; // prettier-ignore
    const rest = 1 - absorbed - diffused - reflected;
    if (surface.type === 'shifter') {
      const shifted = absorbed * this.at(surface.reemission);
      this.decide(absorbed - shifted, [
        ...reflections,
        [shifted, () => this.reemit('shifted', surface.spectrum)],
        [rest, passing(fresnel)],
      ]);
    } else {
      this.decide(absorbed, [
        ...reflections,
        [this.at(surface.detect), detect],
        [rest - this.at(surface.detect), fresnel],
      ]);
    }
  }

  /** One draw among loss and the other fates. With weights, the loss becomes weight instead. */
  private decide(loss: number, others: readonly (readonly [number, () => void])[]): void {
    const isWeighted = this.usesWeights && this.weight > LEAST_WEIGHT && loss < 1 - LEAST_WEIGHT;
    if (isWeighted && !this.survives(1 - loss, 'absorbedAtSurface')) return;
    const fates = [[isWeighted ? 0 : loss, () => this.mark('absorbedAtSurface')] as const, ...others];
    fates[this.pick(fates.map(([chance]) => (chance > 1e-12 ? chance : 0)))][1]();
  }
}
