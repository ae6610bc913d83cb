/** The text above each frame, with its expressions filled in. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { quoted } from '../../core/words.js';
import type { Column } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Facts, Layer } from '../layer.js';
import { valuesAt } from '../motion.js';
import { layersOf, type PlacedLayer, type Scene } from '../scene.js';

/** A doubled brace stands for itself. */
const PLACES = /\{\{|\}\}|\{([^{}]+)\}/g;
const NAMES = /`([^`]+)`|[\p{L}_$][\p{L}\d_$.[\]]*/gu;
const CLOCKS = ['step', 'time'];

/** Spells a value, with numbers rounded to 12 digits so that a sum of steps does not read 0.30000000000000004. */
const spell = (value: number | string) =>
  typeof value === 'number' || /^-?\d*\.\d{12,}(e[-+]?\d+)?$/i.test(value)
    ? String(Number(Number(value).toPrecision(12)))
    : value;

/**
 * Splits an expression from its format. The last colon starts a format, unless it belongs to a `?:` or stands in
 * quotes.
 */
function splitFormat(text: string): [expression: string, format?: string] {
  const bare = text.replace(/"[^"]*"|'[^']*'|`[^`]*`/g, (quote) => ' '.repeat(quote.length));
  const at = bare.lastIndexOf(':');
  return bare.split(':').length > bare.split('?').length ? [text.slice(0, at), text.slice(at + 1)] : [text];
}

async function evaluate(text: string, facts: Facts): Promise<number | string> {
  const { compileExpression } = await import('../../data/expression/compile.js');
  const columns = new Map<Field, Column>();
  for (const [name, value = NaN] of Object.entries(facts)) {
    if (typeof value === 'number' || CLOCKS.includes(name))
      columns.set({ name, kind: 'number' }, Float64Array.of(Number(value)));
    else columns.set({ name, kind: 'text' }, { codes: Int32Array.of(0), labels: [value] });
  }
  const formula = compileExpression({ text, title: 'in the label' }, [...columns.keys()], 'value');
  let result = NaN;
  const labels = formula.evaluate({ count: 1, columns }, 0, { first: 0, end: 1 }, (values) => (result = values[0]));
  return formula.isText ? (labels[result] ?? '') : result;
}

async function fill(place: string, facts: Facts): Promise<string> {
  const [text, format] = splitFormat(place);
  const value = Object.hasOwn(facts, text) ? facts[text] : await evaluate(text, facts);
  if (value === undefined || Number.isNaN(value)) return '';
  if (format === undefined) return spell(value);
  const d3 = await import('d3-format');
  try {
    return Number.isNaN(Number(value)) ? String(value) : d3.format(format)(Number(value));
  } catch (error) {
    throw inputError(`in the label, ${quoted(format)} is not a format such as .1f, 03d or .2e`, error);
  }
}

/** Returns the layers that stand in a layer's place in all panels, less those that draw the same rows again. */
function facetsOf(layer: Layer, { panels }: Scene): Layer[] {
  const place = Math.max(...panels.map(({ layers }) => layers.findIndex((placed) => placed.layer === layer)));
  const facets = panels.flatMap(({ layers }) => layers.at(place) ?? []);
  const inputs = facets.map(({ keys }) => keys.input);
  const rowsOf = ({ keys }: PlacedLayer) => JSON.stringify([inputs.indexOf(keys.input), keys.where]);
  return [...new Map(facets.map((facet) => [rowsOf(facet), facet.layer])).values()];
}

/** Returns the label for when no text is given: the time, or else the step, or else the frame. */
function defaultLabel({ time, step }: Facts, frame: number): string {
  if (time) return `time ${spell(time)}`;
  return step ? `step ${step}` : `frame ${frame}`;
}

/** Checks a label, and returns its warnings and a function that gives its text in each frame. */
export async function prepareLabel(given: string | true, scene: Scene) {
  const places = given === true ? [] : [...given.matchAll(PLACES)].flatMap((match) => match.at(1) ?? []);
  const names = places.flatMap((place) =>
    [...splitFormat(place)[0].matchAll(NAMES)].map((match) => match.at(1) ?? match[0]),
  );
  // Layers with several frames come first, so that the label shows their clock.
  const layers = layersOf(scene).sort((a, b) => Number(a.frameCount === 1) - Number(b.frameCount === 1));
  const counted = facetsOf(layers[0], scene);
  const clocked = layers.slice(1).filter(({ frameCount }) => frameCount !== 1);

  async function factsAt(frame: number): Promise<Facts> {
    const moment = { frame, last: scene.lastFrame };
    const [panel] = scene.panels;
    const moving = [panel, ...panel.layers].flatMap(({ tracks }) => Object.entries(valuesAt(tracks, moment)));
    const facts: Record<string, Facts[string]> = { frame, step: undefined, time: undefined };
    for (const [name, value] of moving) if (typeof value === 'number') facts[name] = value;
    for (const layer of layers)
      for (const [name, value] of Object.entries((await layer.factsAt?.(moment, names)) ?? {})) facts[name] ??= value;
    if (counted.length > 1 && names.includes('count')) {
      const counts = await Promise.all(counted.map(async (layer) => (await layer.factsAt?.(moment, []))?.count));
      facts.count = sum(counts.map((count) => Number(count ?? 0)));
    }
    return facts;
  }

  async function spellWith(facts: Facts, frame: number): Promise<string> {
    if (given === true) return defaultLabel(facts, frame);
    const texts = await Promise.all(places.map((place) => fill(place, facts)));
    return given.replace(PLACES, (match, place?: string) => (place === undefined ? match[0] : (texts.shift() ?? '')));
  }

  /** Where trajectories are at different steps or times in a frame, the label is written for each. */
  async function textAt(frame: number): Promise<string> {
    const facts = await factsAt(frame);
    const clocks = new Map([[JSON.stringify([facts.step, facts.time]), facts]]);
    for (const layer of clocked) {
      const told = (await layer.factsAt?.({ frame, last: scene.lastFrame }, [])) ?? {};
      const { step = facts.step, time = facts.time, file = facts.file } = told;
      const key = JSON.stringify([step, time]);
      if (!clocks.has(key)) clocks.set(key, { ...facts, step, time, file });
    }
    const texts = await Promise.all([...clocks.values()].map((each) => spellWith(each, frame)));
    return [...new Set(texts)].join(' | ');
  }

  // Filling in the first frame's label reports any mistake before frames are written.
  await textAt(0);
  const facts = await factsAt(0);
  const lacking = CLOCKS.filter((clock) => names.includes(clock) && facts[clock] === undefined);
  return { textAt, warnings: lacking.map((clock) => `the input has no ${clock}, so {${clock}} is left blank`) };
}
