/** Which solid style a picture of particles has, if any, and the sizes that go with it. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { elementsOf } from '../../data/atom-identity.js';
import { asLabels } from '../../data/column.js';
import type { Schema } from '../../data/trajectory.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { SolidStyle } from '../../options/solids.js';
import type { RadiusRule } from '../../scene/particles/length.js';
import type { Roles } from '../../scene/particles/roles.js';
import type { RunSummary } from '../../scene/particles/summary.js';

/** Above this many atoms, sticks are too fine to see. */
const MOST_FOR_STICKS = 1500;

/**
 * Each style's sizes. `ofElement` is an element's radius in ångströms, and `share` is the radius of particles with no
 * element, as a share of the radius at which they touch.
 */
const SIZES: Record<
  Exclude<SolidStyle, 'solid'>,
  { ofElement(element: typeof CARBON): number; share: number; stick?: [length: number, share: number] }
> = {
  spacefill: { ofElement: ({ vanDerWaals }) => vanDerWaals, share: 1 },
  surface: { ofElement: ({ vanDerWaals }) => vanDerWaals, share: 1.8 },
  'ball-and-stick': { ofElement: ({ radius }) => 0.14 + 0.36 * radius, share: 0.55, stick: [0.13, 0.2] },
  licorice: { ofElement: () => 0.24, share: 0.35, stick: [0.24, 0.35] },
};
const CARBON = { radius: 0.76, vanDerWaals: 1.7 };

export function hasSticks(style: SolidStyle): boolean {
  return style === 'ball-and-stick' || style === 'licorice';
}

/** Perspective, shadows and bonds imply solids. */
export function asksForSolids({ style, perspective, shadows, bonds = 'none' }: ParticleOptions): boolean {
  const implied = Object.entries({ perspective, shadows, bonds: bonds !== 'none' }).find(([, isGiven]) => isGiven)?.[0];
  if (style === 'discs' && implied) throw inputError(`--${implied} is for solids, and cannot go with --style discs`);
  return style === undefined ? implied !== undefined : style !== 'discs';
}

/** Whether the data suits solids, as atoms and grains do, which have real sizes. Without a summary, this is a guess. */
export function suitsSolids({ nature }: Schema, roles: Roles, options: ParticleOptions, summary?: RunSummary): boolean {
  if ((options.style ?? options.step ?? options.sort ?? options.shuffle) !== undefined || options.shading === 'snow')
    return false;
  const names = summary?.sample?.columns.element;
  const hasElements = names ? elementsOf(asLabels(names).labels).some(Boolean) : roles.element !== undefined;
  return (
    roles.z !== undefined &&
    (hasElements || summary?.sample?.bonds !== undefined || (nature === 'atoms' && roles.radius !== undefined))
  );
}

/** A selection of atoms gets sticks when it is small, however large the whole is. */
export function chooseStyle(
  roles: Roles,
  { sample, mostParticles }: RunSummary,
  { style, bonds }: ParticleOptions,
): SolidStyle {
  if (style !== undefined && style !== 'discs') return style as SolidStyle;
  if (bonds !== undefined && bonds !== 'none') return 'ball-and-stick';
  const names = sample?.columns.element;
  if (style === undefined && names && elementsOf(asLabels(names).labels).some(Boolean))
    return bonds === 'none' || mostParticles > MOST_FOR_STICKS ? 'spacefill' : 'ball-and-stick';
  return sample?.bonds && !roles.radius && bonds !== 'none' ? 'ball-and-stick' : 'solid';
}

/** Parses NAME=RADIUS pairs, with the names in lower case. */
function parseRadii(text: string): Map<string, number> {
  const pair = (part: string) => {
    const [, name, radius] = /^\s*(.*\S)\s*=\s*([\d.]+(?:e[-+]?\d+)?)\s*$/i.exec(part) ?? [];
    if (!name || !Number.isFinite(Number(radius)))
      throw inputError(`radii are NAME=RADIUS pairs, such as O=1.5,H=1, not ${quoted(part)}`);
    return [name.toLowerCase(), Number(radius)] as const;
  };
  return new Map(text.split(',').map(pair));
}

/** Returns the style's rule for radii. A radius that the user gives is kept as it is. */
function radiusOfStyle(
  chooseUsual: () => RadiusRule | undefined,
  style: SolidStyle | undefined,
  roles: Roles,
  options: ParticleOptions,
): RadiusRule | undefined {
  const isGiven = (options.radius ?? options.radiusScale) !== undefined;
  const sizes = style === undefined || style === 'solid' || isGiven ? undefined : SIZES[style];
  const [stick, stickShare] = sizes?.stick ?? [];
  if (sizes && roles.element && !roles.radius) {
    const sizesOf = (labels: readonly string[]) =>
      [undefined, ...elementsOf(labels)].map((element) => sizes.ofElement(element ?? CARBON));
    return { value: 1, isPixels: false, sizesOf, stick };
  }
  const usual = chooseUsual();
  if (!usual) return undefined;
  if (sizes) {
    return {
      ...usual,
      value: usual.value * sizes.share,
      stick: stickShare && !roles.radius ? stickShare * usual.value : undefined,
    };
  }
  return style === 'licorice' && !usual.isPixels && !roles.radius ? { ...usual, stick: usual.value } : usual;
}

/** Overrules the radii of the elements or types that --radii names. */
function withNamedRadii(rule: RadiusRule | undefined, radii: string, roles: Roles): RadiusRule {
  if (!roles.kind || roles.radius || rule?.isPixels !== false)
    throw inputError('--radii needs a column of elements or types, and no radius in pixels or from a column');
  const given = parseRadii(radii);
  const { value, sizesOf } = rule;
  const named = (labels: readonly string[]) =>
    ['', ...labels].map((label, i) => given.get(label.toLowerCase()) ?? value * (sizesOf?.(labels)[i] ?? 1));
  return { ...rule, value: 1, sizesOf: named, isAutomatic: false };
}

/** Returns a layer's rule for radii. `chooseUsual` gives the rule for plain spheres, and is not called for known sizes. */
export function styledRadius(
  chooseUsual: () => RadiusRule | undefined,
  style: SolidStyle | undefined,
  roles: Roles,
  { sample }: RunSummary,
  options: ParticleOptions,
): RadiusRule | undefined {
  const ofStyle = radiusOfStyle(chooseUsual, style, roles, options);
  const rule = options.radii === undefined ? ofStyle : withNamedRadii(ofStyle, options.radii, roles);
  const kinds = sample?.columns.kind ?? sample?.columns.element;
  if (!rule?.sizesOf || rule.isAutomatic || !kinds) return rule;
  return { ...rule, largest: Math.max(...rule.sizesOf(asLabels(kinds).labels).slice(1), 0) };
}
