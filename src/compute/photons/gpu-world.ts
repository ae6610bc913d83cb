/** A world in the GPU's records. */
import { sum } from '../../core/math.js';
import { packAll, type StructValue } from '../../core/struct.js';
import { scaled, unit } from '../../core/vector.js';
import type { Buffers } from '../../gpu/buffers.js';
import { geometryOf } from './geometry.js';
import {
  Component,
  Material,
  MAX_COMPONENTS,
  MAX_KINDS,
  Source,
  SOURCE_KINDS,
  Surface,
  SURFACE_KINDS,
  TOUCHING,
} from './layout.js';
import { mistakeAt } from './parse.js';
import { isDrawn, type Distribution, type DrawnSource, type Property, type SceneFile } from './schema.js';
import { basisAlong } from './shapes.js';
import { breakpoints, decaysOf, inverseCdf, materialOf, timingIndex, type Curve } from './tables.js';
import type { World } from './world.js';

/** Pairs of floats. Each table starts with its number of points. */
class Tables {
  readonly values = [1, 0, 0, 0];

  property(property: Property | undefined): number {
    return property ? this.add(breakpoints(property)) : 0;
  }

  distribution(distribution: Distribution | undefined, origin = 0): number {
    return distribution ? this.add(inverseCdf(distribution).map(([share, value]) => [share, value - origin])) : 0;
  }

  /** Adds a table that turns a uniform random number into one of some values, each with its share. */
  choice(options: Curve): number {
    const total = sum(options.map(([, share]) => share));
    let before = 0;
    const points: [number, number][] = [];
    for (const [value, share] of options) {
      points.push([before / total, value]);
      before += share;
      points.push([before / total, value]);
    }
    return this.add(points);
  }

  /**
   * Adds a table from an angle to a row's number, followed by the rows. A row is the places of its two tables of
   * chances.
   */
  rows(angles: readonly { angle: number; reflect: Property; transmit: Property }[]): number {
    const places = angles.flatMap(({ reflect, transmit }) => [this.property(reflect), this.property(transmit)]);
    const place = this.add(angles.map(({ angle }, i) => [angle, i]));
    this.values.push(...places, ...places.slice(-2));
    return place;
  }

  add(table: Curve): number {
    const place = this.values.length / 2;
    this.values.push(table.length, 0);
    for (const [x, y] of table) this.values.push(x, y);
    return place;
  }
}

function packMaterials(scene: SceneFile, tables: Tables): Record<'materials' | 'components', Uint32Array> {
  const components: StructValue<typeof Component.fields>[] = [];
  const packed = [materialOf(scene), ...Object.values(scene.materials)].map((material) => {
    const {
      index,
      scatteringLength,
      absorptionLength,
      components: parts,
      mieLength,
      anisotropy,
      scintillation,
    } = material;
    const first = components.length;
    if (absorptionLength)
      components.push({ absorption_length: tables.property(absorptionLength), reemission: 0, spectrum: 0, delay: 0 });
    for (const part of parts) {
      const absorption_length = tables.property(part.absorptionLength);
      const reemission = tables.property(part.reemission);
      components.push({
        absorption_length,
        reemission,
        spectrum: tables.distribution(part.spectrum),
        delay: tables.distribution(part.delay),
      });
    }
    return {
      index: tables.property(index),
      scattering_length: tables.property(scatteringLength),
      first_component: first,
      components: components.length - first,
      timing_index: tables.add(timingIndex(scene, material)),
      mie_length: tables.property(mieLength),
      anisotropy: tables.property(anisotropy),
      spectrum: tables.distribution(scintillation?.spectrum),
      decay: scintillation ? tables.choice(decaysOf(scintillation)) : 0,
      padding: [0, 0] as const,
    };
  });
  if (components.length > MAX_COMPONENTS)
    throw mistakeAt(['materials'], `they have over the limit of ${MAX_COMPONENTS} components`);
  return {
    materials: packAll(Material, packed, MAX_KINDS),
    components: packAll(Component, components, MAX_COMPONENTS),
  };
}

function packSurfaces({ surfaces }: SceneFile, tables: Tables): Uint32Array {
  type Any = Partial<
    Record<'absorb' | 'detect' | 'diffuse' | 'specular' | 'reemission' | 'index' | 'extinction', Property>
  > & {
    type?: keyof typeof SURFACE_KINDS;
    spectrum?: Distribution;
    thickness?: number;
    opaque?: boolean;
    angles?: Parameters<Tables['rows']>[0];
  };
  const all: Any[] = [{ type: 'none' }, ...Object.values(surfaces)];
  const packed = all.map(({ type = 'default', absorb, detect, diffuse, specular, ...surface }) => ({
    kind: SURFACE_KINDS[type],
    chances: [
      tables.property(absorb),
      tables.property(detect),
      tables.property(diffuse),
      tables.property(specular),
    ] as const,
    reemission: tables.property(surface.reemission),
    spectrum: tables.distribution(surface.spectrum),
    index: tables.property(surface.index),
    extinction: tables.property(surface.extinction),
    thickness: surface.thickness ?? 0,
    is_opaque: Number(surface.opaque ?? false),
    rows: surface.angles ? tables.rows(surface.angles) : 0,
  }));
  return packAll(Surface, packed, MAX_KINDS);
}

/** Returns a source's kind, its `spread`, and the lengths of its `across` and its `upward`. */
function formOf(source: DrawnSource): [keyof typeof SOURCE_KINDS, readonly number[], (readonly number[])?] {
  if (source.type === 'point') return ['point', source.angles.map((angle) => Math.cos((angle * Math.PI) / 180))];
  if (source.type === 'beam' && source.size) return ['sheet', source.size.map((side) => side / 2)];
  if (source.type !== 'volume') return [source.type, [source.radius, source.radius]];
  const { shape } = source;
  const halves =
    shape.type === 'box'
      ? scaled(shape.size, 0.5)
      : [shape.radius, shape.radius, shape.type === 'sphere' ? shape.radius : shape.height / 2];
  return [shape.type, [halves[2], 0], halves];
}

function packSources({ scene: { sources }, epochs, timeRange }: World, tables: Tables): Uint32Array {
  const emitters = sources.filter(isDrawn);
  const shares = emitters.map(({ share }) => share);
  const packed = emitters.map((source, i) => {
    const [across, upward, direction] = basisAlong(source.direction);
    const [kind, [first, second], lengths = [1, 1]] = formOf(source);
    return {
      ...{ across: scaled(across, lengths[0]), upward: scaled(upward, lengths[1]), direction },
      position: source.position,
      kind: SOURCE_KINDS[kind],
      wavelength: tables.distribution(source.wavelength),
      time: tables.distribution(source.time, epochs?.[i]),
      lead: (epochs?.[i] ?? 0) - timeRange[0],
      cumulative_share: sum(shares.slice(0, i + 1)) / sum(shares),
      polarization: source.polarization ? unit(source.polarization) : ([0, 0, 0] as const),
      spread: [first, second] as const,
    };
  });
  return packAll(Source, packed, MAX_KINDS);
}

export async function uploadWorld(
  buffers: Buffers,
  world: World,
): Promise<{ bindings: Record<string, GPUBuffer>; jitter: number; charge: number; near_tie: number }> {
  const { scene } = world;
  const tables = new Tables();
  const uniforms = {
    ...packMaterials(scene, tables),
    surfaces: packSurfaces(scene, tables),
    sources: packSources(world, tables),
  };
  const jitter = tables.distribution(scene.readout.jitter);
  const charge = tables.distribution(scene.readout.charge);
  const stored = { ...(await geometryOf(world)), tables: Float32Array.from(tables.values) };
  const bindings = [...Object.entries(uniforms).map(([name, data]) => [name, buffers.uniform(name, data)] as const)];
  for (const [name, data] of Object.entries(stored)) bindings.push([name, await buffers.load(name, data)]);
  // Two faces in one place are up to TOUCHING over the cosine apart along a ray. This covers all but the most grazing.
  const reach = 256 * TOUCHING * Math.max(...[...world.min, ...world.max].map(Math.abs));
  return { bindings: Object.fromEntries(bindings), jitter, charge, near_tie: world.copyCount > 1 ? reach : 0 };
}
