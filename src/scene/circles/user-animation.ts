/** Reads what a user's WGSL declares and uses, and makes an animation of it. */
import { inputError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import { quoted } from '../../core/words.js';
import { withDefaults } from '../../options/option.js';
import { STEP_OPTIONS, type StepOptions } from '../../options/particles.js';
import type { Animation } from './animation.js';

/** The built-in names that a step may use. Code that declares one of them gets its own declaration. */
const OFFERED = ['DT', 'time', 'random', 'particleCount', 'particleAt', 'Neighbors', 'neighbors', 'nextNeighbor'];

const DIRECTIVES = /^(?:\s*(?:enable|requires|diagnostic)\b[^;]*;)*/;
const OVERRIDE = /(?:@id\s*\(\s*(\d+)\w?\s*\)\s*)?\boverride\s+(\p{XID_Continue}+)\s*(?::\s*(\w+)\s*)?(?:=([^;]*))?;/gu;
const WHOLE_RANGES: Partial<Record<string, readonly [number, number]>> = {
  bool: [0, 1],
  u32: [0, 2 ** 32 - 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
};

const blank = (text: string) => text.replace(/[^\r\n]/g, ' ');

/** Blanks the comments, which may be nested, and keeps every line and column. */
function withoutComments(code: string): string {
  let depth = 0;
  let isInLine = false;
  return code.replace(/\/\*|\*\/|\/\/(?!\*)|\n|[^/*\n]+|./g, (token, at: number) => {
    if (token === '\n') isInLine = false;
    else if (depth === 0 && code.startsWith('//', at)) isInLine = true;
    else if (!isInLine && token === '/*') depth++;
    const isComment = isInLine || depth > 0;
    if (!isInLine && depth > 0 && token === '*/') depth--;
    return isComment ? blank(token) : token;
  });
}

/** Returns the names that are declared outside every brace. */
function declaredIn(code: string): Set<string> {
  const names = new Set<string>();
  let depth = 0;
  for (const [token, name] of code.matchAll(
    /[{}]|\b(?:fn|struct|const|alias|override|var\b\s*(?:<[^>]*>)?)\s*\b(\w+)/g,
  )) {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    else if (depth === 0) names.add(name);
  }
  return names;
}

function givenParameters({ param = [] }: StepOptions): [name: string, value: unknown][] {
  return [param].flat().flatMap((part): [string, unknown][] => {
    if (typeof part !== 'string') return Object.entries(part);
    const [, name, value] = /^\s*([^=\s]+)\s*=(.*)$/.exec(part) ?? [];
    if (!name) throw inputError(`a parameter is NAME=VALUE, not ${quoted(part)}`);
    return [[name, value]];
  });
}

/** Returns an override's type. An override that states none has the type of its default. */
function typeOf(stated: string | undefined, usual = ''): string {
  if (stated !== undefined) return stated;
  if (/^\s*(true|false)\s*$/.test(usual)) return 'bool';
  const [, whole, suffix] = /^\s*(-?\d+)([ui]?)\s*$/.exec(usual) ?? [];
  if (!whole) return 'f32';
  return suffix === 'u' ? 'u32' : 'i32';
}

/** Parses a parameter's value, where true is 1 and false is 0. Returns NaN for any other text that is no number. */
function parseParameter(text: string): number {
  if (text === 'true') return 1;
  if (text === 'false') return 0;
  return Number(text || NaN);
}

function constantsOf(code: string, file: string, options: StepOptions): Record<string, number> {
  const overrides = [...code.matchAll(OVERRIDE)].map((match) => ({
    name: match[2],
    key: match.at(1) ?? match[2],
    type: typeOf(match.at(3), match.at(4)),
    hasDefault: match.at(4) !== undefined,
  }));
  const names = overrides.map(({ name }) => name);
  const constants: Record<string, number> = {};
  for (const [name, given] of givenParameters(options)) {
    const override = overrides.find((known) => known.name === name);
    const known =
      names.length > 0 ? `It has ${names.join(', ')}` : 'It has none: declare one, as in override SPEED = 1.0;';
    if (!override) throw inputError(`${file} has no parameter ${quoted(name)}.${didYouMean(name, names)} ${known}`);
    const text = String(given).trim().toLowerCase();
    const value = parseParameter(text);
    const range = WHOLE_RANGES[override.type];
    const fits = range ? Number.isInteger(value) && value >= range[0] && value <= range[1] : Math.abs(value) < 3.4e38;
    if (!fits) throw inputError(`${name} in ${file} is of the type ${override.type}, and cannot be ${quoted(text)}`);
    constants[override.key] = value;
  }
  const unset = overrides.find(({ key, hasDefault }) => !hasDefault && !(key in constants));
  if (unset) throw inputError(`${unset.name} in ${file} has no default: give --param ${unset.name}=VALUE`);
  return constants;
}

/**
 * Makes an animation of `options.step`, which is the code itself and not its path. Returns undefined if there is none.
 */
export function userAnimation(options: StepOptions): Animation | undefined {
  const { step, stepName: name, seed, substeps, param } = withDefaults(STEP_OPTIONS, options);
  if (step === undefined && (param ?? substeps) !== undefined)
    throw inputError(`--${param === undefined ? 'substeps' : 'param'} is for your own WGSL, which --step gives`);
  if (step === undefined) return undefined;
  const code = withoutComments(step);
  const declared = declaredIn(code);
  const uses = (offered: string) => !declared.has(offered) && new RegExp(`\\b${offered}\\s*\\(`).test(code);
  const placeOf = (at: number) => `${name}:${code.slice(0, at).split('\n').length}`;
  if (!/\bfn\s+advance\b/.test(code))
    throw inputError(`${name} must define fn advance(before: Particle, index: u32) -> Particle`);
  const binding = code.search(/@\s*(group|binding)\b/);
  if (binding >= 0)
    throw inputError(`${placeOf(binding)}: a step has no buffers of its own; particleAt(j) sees others`);
  if (uses('neighbors') && !declared.has('REACH'))
    throw inputError(
      `${placeOf(code.search(/\bneighbors\s*\(/))}: neighbors needs a distance, such as override REACH = 0.02;`,
    );

  const directives = DIRECTIVES.exec(code)?.[0] ?? '';
  const user = {
    name,
    directives,
    code: blank(directives) + code.slice(directives.length),
    shared: ['Particle', ...OFFERED.filter((offered) => !declared.has(offered))],
    constants: constantsOf(code, name, options),
  };
  const sees = { neighbors: uses('neighbors'), all: uses('particleAt') && uses('particleCount') };
  return {
    user,
    parameters: Object.fromEntries([...code.matchAll(OVERRIDE)].map((match) => [match[2], match.at(4)?.trim() ?? ''])),
    seed,
    substeps,
    hasSpawn: declared.has('spawn'),
    hasVariables: /\bvar\s*<\s*(private|workgroup)/.test(code),
    sees: sees.neighbors || uses('particleAt') ? sees : undefined,
  };
}
