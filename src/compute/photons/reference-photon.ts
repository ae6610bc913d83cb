/** The optical model, one photon at a time in float64, with random numbers of its own. */
import { sum } from '../../core/math.js';
import { add, combine, cross, dot, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import { EVENTS, LEAST_WEIGHT, LIGHT_SPEED, OPEN_DISTANCE, OUTCOMES } from './layout.js';
import { nextBoundary } from './reference-boundary.js';
import type { Chance, Emission } from './reference-emit.js';
import { filmResponse } from './reference-film.js';
import type { RayGrid } from './reference-rays.js';
import type { Distribution, Property, SceneFile } from './schema.js';
import { basisAlong } from './shapes.js';
import { breakpoints, interacts, inverseCdf, materialOf, curveAt, type Curve } from './tables.js';
import type { World } from './world.js';

type Material = SceneFile['materials'][string];
type Surface = SceneFile['surfaces'][string];
type Flag = keyof typeof OUTCOMES | keyof typeof EVENTS;

const BITS = { ...OUTCOMES, ...EVENTS };
const inverses = new WeakMap<object, Curve>();

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const twice = Math.imul(once ^ (once >>> 15), 0x846ca68b);
  return twice ^ (twice >>> 16);
}

export class ReferencePhoton implements Chance {
  position: Vector = [0, 0, 0];
  direction: Vector = [0, 0, 1];
  polarization: Vector = [1, 0, 0];
  wavelength = 0;
  time = 0;
  weight = 1;
  flags = 0;
  triangle = -1;
  /** The photon's source, coded as in a `Photon`. */
  source = 0;
  /** The faces of the boundary that the photon is on. */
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
    start: (chance: Chance) => Emission,
    /** A function to call as the photon starts, and after each step. */
    onStep?: (photon: ReferencePhoton) => void,
  ) {
    const salt = scramble(seed + 1) + Math.floor(number / 2 ** 32);
    this.keys = [scramble(scramble(number) ^ salt), scramble(number + scramble(salt))];
    const { direction, polarization, ...rest } = start(this);
    Object.assign(this, rest);
    this.turn(direction, polarization);
    for (let step = 0; step < world.maxSteps && !this.isEnded; step++) {
      onStep?.(this);
      this.step();
    }
    if (!this.isEnded) this.mark('stepLimit');
    onStep?.(this);
  }

  uniform(): number {
    return ((scramble(scramble(this.keys[0] + this.draws++) ^ this.keys[1]) >>> 0) + 0.5) / 2 ** 32;
  }

  draw(distribution: Distribution): number {
    if (typeof distribution === 'number') return distribution;
    const table = inverses.get(distribution) ?? inverseCdf(distribution);
    inverses.set(distribution, table);
    return curveAt(table, this.uniform());
  }

  private at(property: Property): number {
    return typeof property === 'number' ? property : curveAt(property, this.wavelength);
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

  pick(weights: readonly number[]): number {
    let left = this.uniform() * sum(weights);
    return weights.findIndex((weight) => {
      left -= weight;
      return left < 0;
    });
  }

  around(axis: Vector, cosine: number): Vector {
    const angle = 2 * Math.PI * this.uniform();
    const sine = Math.sqrt(Math.max(0, 1 - cosine * cosine));
    return combine(basisAlong(axis), [sine * Math.cos(angle), sine * Math.sin(angle), cosine]);
  }

  private turn(direction: Vector, polarization: Vector = [0, 0, 0]): void {
    this.direction = unit(direction);
    const across = subtract(polarization, scaled(this.direction, dot(polarization, this.direction)));
    this.polarization = dot(across, across) > 1e-6 ? unit(across) : this.around(this.direction, 0);
  }

  /** Returns the index that times the photon. The group index, n − λ·dn/dλ, comes from a finite difference. */
  private slowness({ index, groupIndex }: Material): number {
    if (this.world.scene.velocity !== 'group') return this.at(index);
    const slope = (curveAt(breakpoints(index), this.wavelength * (1 + 1e-8)) - this.at(index)) / 1e-8;
    return groupIndex ? this.at(groupIndex) : this.at(index) - Math.min(0, slope);
  }

  private step(): void {
    const { scene, solids } = this.world;
    const hit = nextBoundary(this.world, this.grid, this.position, this.direction, this.faces);
    if (!hit) {
      const medium = materialOf(scene, scene.medium);
      this.triangle = -1;
      this.faces = [];
      if (!interacts(medium) || this.travel(medium, OPEN_DISTANCE)) this.mark('escaped');
      return;
    }
    const { surface } = scene.solids[solids[hit.triangle]];
    const [before, beyond] = [hit.before, hit.beyond].map((name) => materialOf(scene, name));
    if (!this.travel(before, hit.distance)) {
      this.triangle = -1;
      this.faces = [];
      return;
    }
    this.triangle = hit.triangle;
    this.faces = hit.faces;
    this.meet(
      hit.normal,
      this.at(before.index),
      this.at(beyond.index),
      surface === undefined ? undefined : scene.surfaces[surface],
    );
  }

  /** Returns whether the photon gets all the way. */
  private travel(material: Material, distance: number): boolean {
    const { absorptionLength, scatteringLength, components, mieLength, anisotropy = 0 } = material;
    const parts: Material['components'] = absorptionLength
      ? [{ absorptionLength, reemission: 0, delay: 0 }, ...components]
      : components;
    const isWeighted = this.usesWeights && this.weight > LEAST_WEIGHT;
    const rates = parts.map((part) => 1 / this.at(part.absorptionLength));
    const drawnRates = isWeighted ? rates.map((rate, i) => rate * this.at(parts[i].reemission)) : rates;
    const toAbsorption = -Math.log(this.uniform()) / sum(drawnRates);
    const toScatter = scatteringLength ? -Math.log(this.uniform()) * this.at(scatteringLength) : Infinity;
    const toMie = mieLength ? -Math.log(this.uniform()) * this.at(mieLength) : Infinity;
    const travelled = Math.min(toAbsorption, toScatter, toMie, distance);
    this.position = add(this.position, scaled(this.direction, travelled));
    this.time += (travelled * this.slowness(material)) / LIGHT_SPEED;
    if (isWeighted && !this.survives(Math.exp((sum(drawnRates) - sum(rates)) * travelled), 'absorbedInBulk'))
      return false;
    if (travelled === distance) return true;

    if (travelled === toMie) {
      this.scatterByMie(this.at(anisotropy));
      return false;
    }
    if (travelled === toScatter) {
      this.scatterByRayleigh();
      return false;
    }
    const { reemission, spectrum = 0, delay } = parts[this.pick(drawnRates)];
    if (!isWeighted && this.uniform() >= this.at(reemission)) this.mark('absorbedInBulk');
    else this.reemit('reemittedInBulk', spectrum, delay);
    return false;
  }

  /** Scatters by the Henyey–Greenstein phase function, whose anisotropy is `g`. */
  private scatterByMie(g: number): void {
    const even = 2 * this.uniform() - 1;
    const cosine = Math.abs(g) < 1e-6 ? even : (1 + g * g - ((1 - g * g) / (1 + g * even)) ** 2) / (2 * g);
    this.mark('scattered');
    this.turn(this.around(this.direction, cosine), this.polarization);
  }

  private scatterByRayleigh(): void {
    let cosine;
    do cosine = 2 * this.uniform() - 1;
    while (this.uniform() > 1 - cosine * cosine);
    this.mark('scattered');
    this.turn(this.around(this.polarization, cosine), this.polarization);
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

    if (surface.type === 'dichroic') {
      const [reflected, transmitted] = (['reflect', 'transmit'] as const).map((way) =>
        curveAt(
          surface.angles.map((row) => [row.angle, this.at(row[way])]),
          (180 / Math.PI) * Math.acos(cosine),
        ),
      );
      const passed = refracted > 0 ? transmitted : 0;
      this.decide(1 - reflected - transmitted, [
        [reflected + transmitted - passed, () => leave(true)],
        [passed, passing(() => leave(false))],
      ]);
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
      const detected = absorbed * this.at(surface.detect);
      const diffused = reflected * this.at(surface.diffuse);
      this.decide(absorbed - detected, [
        [detected, detect],
        [diffused, diffuse],
        [reflected - diffused, () => leave(true)],
        [passed, passing(() => leave(false))],
      ]);
      return;
    }
    const absorbed = this.at(surface.absorb);
    const diffused = this.at(surface.diffuse);
    const reflected = this.at(surface.specular);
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

  /** Draws one fate from among loss and the others. With weights, the loss reduces the weight instead. */
  private decide(loss: number, others: readonly (readonly [number, () => void])[]): void {
    const isWeighted = this.usesWeights && this.weight > LEAST_WEIGHT && loss < 1 - LEAST_WEIGHT;
    if (isWeighted && !this.survives(1 - loss, 'absorbedAtSurface')) return;
    const fates = [[isWeighted ? 0 : loss, () => this.mark('absorbedAtSurface')] as const, ...others];
    fates[this.pick(fates.map(([chance]) => (chance > 1e-12 ? chance : 0)))][1]();
  }
}
