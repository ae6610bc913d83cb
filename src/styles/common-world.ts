/** Scans state their own directions and units, so those of one panel are brought into the first one's. */
import { combine, vector, type Vector } from '../core/vector.js';
import { spacedAxes, type Volume, type WorldSpace } from '../data/volume.js';
import type { Run } from '../scene/particles/run.js';
import { statedUnit } from '../scene/particles/table-layer.js';
import { metresIn, unitOfLength } from '../scene/units.js';
import type { Company, StatedWorld } from './style.js';
import type { Surveyed } from './volume/survey.js';

/** How a layer's coordinates become those of its panel. */
export interface Conversion extends Pick<WorldSpace, 'space' | 'metres'> {
  readonly factors: Vector;
  /** The change in words, where there is one. */
  readonly choices: Readonly<Record<string, string>>;
}

/** The signs that turn each space's x, y and z into those of LPS, and back. */
const SIGNS = { LPS: [1, 1, 1], RAS: [-1, -1, 1], LAS: [1, -1, 1] } as const;

const MILLIMETRE = 1e-3;

export function worldOf({ space, metres, size, axes = spacedAxes([1, 1, 1]) }: Volume): StatedWorld {
  return { space, metres, diagonal: Math.hypot(...combine(axes, size)) };
}

export function worldOfTable({ particles, summary: { ranges } }: Pick<Run, 'particles' | 'summary'>): StatedWorld {
  return {
    metres: metresIn(statedUnit(particles)),
    diagonal: Math.hypot(ranges.x.extent, ranges.y.extent, ranges.z.extent),
  };
}

/** Some formats are taken to be in millimetres whatever they hold, so that unit counts only if it brings the sizes closer. */
function unitFactor(from: StatedWorld, to: StatedWorld | undefined): number {
  if (!from.metres || !to?.metres) return 1;
  const factor = Number((from.metres / to.metres).toPrecision(12));
  if (from.metres !== MILLIMETRE && to.metres !== MILLIMETRE) return factor;
  const ratio = (from.diagonal ?? 1) / (to.diagonal ?? 1);
  return Math.abs(Math.log(ratio * factor)) < Math.abs(Math.log(ratio)) ? factor : 1;
}

/** The directions and the unit are those of the first layer in the panel that states them. A table's rows never move, so its unit comes first. */
export function conversionOf(from: StatedWorld, { inPanel }: Company): Conversion {
  const space = from.space && inPanel.find(({ world }) => world?.space)?.world?.space;
  const withUnits = inPanel.filter(({ world }) => world?.metres);
  const measured = (withUnits.find(({ table }) => table) ?? withUnits.at(0))?.world;
  const factor = unitFactor(from, measured);
  const metres = factor === 1 ? from.metres : measured?.metres;
  const changes = [
    ...(space === from.space ? [] : [`from ${from.space} into ${space}`]),
    ...(factor === 1 ? [] : [`from ${unitOfLength(from.metres)} into ${unitOfLength(metres)}`]),
  ];
  return {
    space,
    metres,
    factors: vector((axis) => factor * (from.space && space ? SIGNS[from.space][axis] * SIGNS[space][axis] : 1)),
    choices: changes.length > 0 ? { coordinates: `turned ${changes.join(' and ')}` } : {},
  };
}

export function converted<V extends Volume>(volume: V, { space, metres, factors }: Conversion): V {
  if (factors.every((factor) => factor === 1)) return volume;
  const { axes: [a, b, c] = spacedAxes([1, 1, 1]), origin = [0, 0, 0] } = volume;
  const turn = (point: Vector) => vector((axis) => point[axis] * factors[axis] + 0);
  return { ...volume, space, metres, axes: [turn(a), turn(b), turn(c)], origin: turn(origin) };
}

/** Returns a volume in the coordinates of its panel's first scan, with the change in words. */
export function inCommonWorld(surveyed: Surveyed, company: Company): Surveyed {
  const conversion = conversionOf(worldOf(surveyed.volume), company);
  return { ...surveyed, volume: converted(surveyed.volume, conversion), choices: conversion.choices };
}
