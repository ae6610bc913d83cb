/** Checks a scene file, and says where in it any mistake is. */
import type { z } from 'zod';
import { FlurryError, inputError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { isDrawn, OpticalSceneSchema, type Property, type SceneFile } from './schema.js';
import { breakpoints, curveAt } from './tables.js';

const MAX_MISTAKES_SHOWN = 5;

export function mistakeAt(path: readonly PropertyKey[], problem: string): FlurryError {
  const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  return inputError(`${place.replace(/^\./, '') || 'the top level'}: ${problem}`);
}

function describe(issue: z.core.$ZodIssue, within: readonly PropertyKey[] = []): string {
  const path = [...within, ...issue.path];
  if (issue.code === 'invalid_union') {
    // The alternative that is not simply of another type is the one that was meant.
    const meant = issue.errors.find(([first]) => first.code !== 'invalid_type' || first.path.length > 0);
    if (meant) return describe(meant[0], path);
  }
  const isNumberOrPairs = issue.code === 'invalid_union' && issue.errors.length > 0;
  return mistakeAt(
    path,
    isNumberOrPairs ? 'expected a number, or a list such as [[400, 0.5], [500, 0.7]]' : issue.message,
  ).message;
}

function requireName(path: readonly PropertyKey[], name: string | undefined, kind: string, known: object): void {
  if (name === undefined || Object.hasOwn(known, name)) return;
  throw mistakeAt(path, `there is no ${kind} called "${name}".${didYouMean(name, Object.keys(known))}`);
}

function requireChances(path: readonly PropertyKey[], properties: readonly Property[]): void {
  const chances = properties.map(breakpoints);
  for (const [wavelength] of chances.flat()) {
    // A table may step, so the sum is taken just before each point too.
    const sumAt = (x: number) => chances.reduce((sum, table) => sum + curveAt(table, x), 0);
    const total = Math.max(sumAt(wavelength), sumAt(wavelength * (1 - 1e-14)));
    if (total > 1 + 1e-9)
      throw mistakeAt(
        path,
        `its chances add up to ${total.toPrecision(4)}${wavelength > 0 ? ` at ${wavelength} nm` : ''}, which is over 1`,
      );
  }
}

/** Reports any FlurryError from `work` as a mistake at `path` in the scene file. */
export function blamingPath<T>(path: readonly PropertyKey[], work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => {
    throw error instanceof FlurryError ? mistakeAt(path, error.message) : error;
  });
}

export function parseScene(json: unknown): SceneFile {
  const { data: scene, error } = OpticalSceneSchema.safeParse(json);
  if (!scene)
    throw inputError(
      error.issues
        .slice(0, MAX_MISTAKES_SHOWN)
        .map((issue) => describe(issue))
        .join('\n'),
    );

  const materials = { vacuum: true, ...scene.materials };
  requireName(['medium'], scene.medium, 'material', materials);
  scene.solids.forEach((solid, i) => {
    for (const side of ['inside', 'outside'] as const)
      requireName(['solids', i, side], solid[side], 'material', materials);
    requireName(['solids', i, 'surface'], solid.surface, 'surface', scene.surfaces);
  });
  for (const [name, surface] of Object.entries(scene.surfaces)) {
    const path = ['surfaces', name];
    if (surface.type === 'dichroic')
      surface.angles.forEach(({ reflect, transmit }, i) => requireChances([...path, 'angles', i], [reflect, transmit]));
    else if (surface.type !== 'film')
      requireChances(path, [
        surface.absorb,
        surface.diffuse,
        surface.specular,
        'detect' in surface ? surface.detect : 0,
      ]);
  }
  for (const [name, { anisotropy, mieLength, groupIndex }] of Object.entries(scene.materials)) {
    if (anisotropy !== undefined && !mieLength) throw mistakeAt(['materials', name], 'an anisotropy needs a mieLength');
    if (groupIndex && scene.velocity !== 'group')
      throw mistakeAt(['materials', name], 'a groupIndex cannot go with "velocity": "phase"');
  }
  scene.sources.forEach((source, i) => {
    if (source.type === 'steps') requireName(['sources', i, 'material'], source.material, 'material', materials);
  });
  if (scene.photonsPerEvent && !scene.sources.every(isDrawn))
    throw mistakeAt(['photonsPerEvent'], "a table's events come from its column called event");
  return scene;
}
