/** The keys of a scene that belong to no one style: those of the whole picture, of a panel, and of any layer. */
import { inputError } from '../core/errors.js';
import { MAX_SIDE, requireSize, type Size } from '../core/image.js';
import { FRAME_OPTIONS, RANGE_OPTIONS, SEED_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { LIGHT_OPTIONS } from './solids.js';
import { either, numberIn, oneOf, SWITCH, TEXT, TEXTS, valueType, wholeNumber } from './types.js';
import { VIEW_OPTIONS } from './view.js';

const SIDE = wholeNumber(1, MAX_SIDE);

const SIZE = valueType<Size>(
  `N or WxH, such as 1920x1080, with each side from 1 to ${MAX_SIDE}`,
  (value) => SIDE.accepts((value as Size | undefined)?.width) && SIDE.accepts((value as Size).height),
  (text) => {
    const match = /^(\d+)(?:[x×,](\d+))?$/i.exec(text);
    return { width: Number(match?.[1]), height: Number(match?.[2] ?? match?.[1]) };
  },
  { type: ['string', 'integer'] },
);

const MILLIMETRES: Record<string, number> = { mm: 1, cm: 10, in: 25.4, pt: 25.4 / 72 };

/** Parses a size on paper into a width and any height, in inches. They are NaN for text that is no such size. */
export function inchesOf(text: string): { width: number; height?: number } {
  const [, width, height = width, unit = ''] =
    /^([\d.]+)(?:[a-z]{0,2}[x×]([\d.]+))?\s*(mm|cm|in|pt)$/i.exec(text) ?? [];
  const [across, up] = [width, height].map((length) => (Number(length) * MILLIMETRES[unit.toLowerCase()]) / 25.4);
  return { width: across, height: /[x×]/i.test(text) ? up : undefined };
}

const PRINT_SIZE = valueType<string>(
  'W or WxH with mm, cm, in or pt, such as 85x60mm',
  (value) => TEXT.accepts(value) && inchesOf(value).width > 0 && (inchesOf(value).height ?? 1) > 0,
  String,
  TEXT.schema,
);

export const PICTURE_OPTIONS = {
  frames: FRAME_OPTIONS.frames,
  ...RANGE_OPTIONS,
  size: { type: SIZE, short: 's', value: '<n|WxH>', help: `pixels (default: ${FRAME_OPTIONS.width.default})` },
  printSize: { type: PRINT_SIZE, value: '<WxH>', help: 'the size on paper, such as 85x60mm or 3.5in' },
  dpi: { type: numberIn(10, 4800), value: '<n>', help: 'pixels to the inch on paper', default: 300 },
} as const satisfies Options;

export const FIGURE_OPTIONS = {
  background: { type: TEXT, value: '<color>', help: 'a CSS colour, or transparent (default: white)' },
  legend: { type: SWITCH, help: 'add legends and colour bars' },
  label: {
    type: either(TEXT, SWITCH),
    value: '[text]',
    help: "add a label, with expressions in braces, such as '{step*0.002:.1f} ps of {file}'",
  },
  fontSize: {
    type: numberIn(4, 2000),
    value: '<pixels>',
    help: 'the size of text (default: 1/46 of the shorter side, or 8 pt with --print-size)',
  },
  columns: { type: wholeNumber(1), value: '<n>', help: 'panels in a row (default: what makes them largest)' },
} as const satisfies Options;

export const SCENE_OPTIONS = { ...PICTURE_OPTIONS, ...FIGURE_OPTIONS } as const satisfies Options;

export const AXIS_OPTIONS = {
  title: { type: TEXT, value: '<text>', help: 'a title above the panel' },
  axes: { type: SWITCH, help: 'add axes with ticks' },
  xScale: { type: oneOf('linear', 'log', 'symlog'), value: '<kind>', help: 'the scale of x' },
  yScale: { type: oneOf('linear', 'log', 'symlog', 'mercator'), value: '<kind>', help: 'the scale of y' },
  xTitle: { type: TEXT, value: '<text>', help: "the x axis's title; implies --axes" },
  yTitle: { type: TEXT, value: '<text>', help: "the y axis's title; implies --axes" },
  tripod: { type: SWITCH, help: 'show which way x, y and z point' },
  scaleBar: { type: SWITCH, help: 'add a bar of a round length' },
  unit: {
    type: TEXT,
    value: '<name>',
    help: "the scale bar's unit, such as nm or mi; it names the file's, if that is not known",
  },
} as const satisfies Options;

export const ORBIT_OPTIONS = {
  orbit: {
    type: either(wholeNumber(1), SWITCH),
    value: '[frames]',
    help: 'turn the camera once over the run, or once in so many frames',
    opposite: 'keep the camera still',
  },
} as const satisfies Options;

export const PANEL_OPTIONS = {
  ...VIEW_OPTIONS,
  ...ORBIT_OPTIONS,
  ...LIGHT_OPTIONS,
  ...AXIS_OPTIONS,
} as const satisfies Options;

const ONE_OR_MORE = { anyOf: [TEXT.schema, TEXTS.schema] };

export const LAYER_OPTIONS = {
  /** A program may also give a Buffer, a table or a volume. */
  input: {
    type: valueType<unknown>(
      'a path, a list of paths, or data',
      (value) => /string|object/.test(typeof value),
      String,
      ONE_OR_MORE,
    ),
    short: 'i',
    value: '<files...>',
    help: 'a table, a trajectory, a structure, a cloud, a volume or a mesh; - is stdin',
    isRepeatable: true,
    isPath: true,
  },
  scene: {
    type: TEXT,
    value: '<name>',
    help: 'a built-in scene, which `render scenes` lists; your own FILE.wgsl; or a scene file, FILE.json',
  },
  style: { type: TEXT, value: '<name>', help: 'how the input is drawn' },
  hidden: { type: SWITCH, help: 'leave the layer out' },
  facet: { type: TEXT, value: '<column>', help: 'a panel for each value of a column; or with file, for each input' },
  facetColor: { type: TEXT, value: '<a,b,...>', help: 'a panel for each of these columns, coloured by it' },
  with: {
    type: either(TEXT, TEXTS),
    value: '<mesh>',
    help: 'add a translucent mesh, as FILE or FILE=COLOUR; may be repeated',
    isRepeatable: true,
    isPath: true,
  },
  ...SEED_OPTIONS,
} as const satisfies Options;

export const isWgsl = (name: unknown) => typeof name === 'string' && /\.wgsl$/i.test(name);

const PRINT_POINTS = 8;

/** Returns the options with the picture's size and the font size that a size on paper implies. */
export function withPrintSize<O extends SceneOptions>(options: O): O {
  const { printSize, dpi = PICTURE_OPTIONS.dpi.default } = options;
  if (printSize === undefined) return options;
  const inches = inchesOf(printSize);
  const { width, height = width } = inches;
  const size = options.size ?? requireSize({ width: Math.round(width * dpi), height: Math.round(height * dpi) });
  if (inches.height !== undefined && Math.abs((size.width * height) / width - size.height) > 2)
    throw inputError('--size and --print-size have different shapes: give --print-size a width alone, or use --dpi');
  return { ...options, size, fontSize: options.fontSize ?? Math.max(4, (PRINT_POINTS / 72) * (size.width / width)) };
}

export type SceneOptions = Values<typeof SCENE_OPTIONS>;
export type PanelOptions = Values<typeof PANEL_OPTIONS>;

/** The options of any layer, with those of its panel and its scene. */
export type LayerOptions = Values<typeof LAYER_OPTIONS> & PanelOptions & SceneOptions;
