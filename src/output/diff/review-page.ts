/** The script of the review page. It runs in the browser, and is written into the page whole, so it imports nothing. */

export interface ReviewedPicture {
  readonly name: string;
  readonly problem?: string;
  readonly worst?: readonly number[];
  /** The numbers of the expected and the actual file. With a `corner`, they are only the part that starts there. */
  readonly files?: readonly (number | undefined | null)[];
  readonly corner?: readonly number[];
}

export interface Review {
  readonly pictures: readonly ReviewedPicture[];
  readonly tolerance: number;
  readonly mask?: number;
}

type Side = { data: ImageData; bitmap: ImageBitmap } | undefined;

const SIDE_BY_SIDE = 0;
const SLIDER = 1;
const FLICKER = 2;
const FLICKER_MS = 450;
const CLOSE_ZOOM = 32;

const element = (id: string) => document.getElementById(id) as HTMLElement;
const review = JSON.parse(element('review').textContent) as Review;
const list = element('list') as HTMLSelectElement;
const slider = element('slider') as HTMLInputElement;
const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const modeButtons = [...document.querySelectorAll<HTMLElement>('.mode')];

/**
 * `centre` is the pixel in the middle of each pane, and `sides` are the expected picture, the actual one and their
 * difference.
 */
const state = {
  mode: SIDE_BY_SIDE,
  zoom: 1,
  centre: [0, 0],
  flicker: 0,
  sides: [] as Side[],
  pixel: undefined as number[] | undefined,
};
const current = () => review.pictures[list.selectedIndex];

/** Returns the level that a PNG row filter predicts from a pixel's neighbours. */
function predict(filter: number, left: number, above: number, corner: number): number {
  if (filter < 4) return filter === 0 ? 0 : filter === 1 ? left : filter === 2 ? above : (left + above) >> 1;
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  return toLeft <= toAbove && toLeft <= toCorner ? left : toAbove <= toCorner ? above : corner;
}

/** Decodes one of the page's PNG files. A canvas would round the colours of translucent pixels. */
async function decode(file: number | undefined | null): Promise<ImageData | undefined> {
  if (typeof file !== 'number') return undefined;
  const text = atob(element(`file-${file}`).textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const view = new DataView(bytes.buffer);
  const parts: BlobPart[] = [];
  for (let at = 8; text.slice(at + 4, at + 8) !== 'IEND'; at += 12 + view.getUint32(at))
    if (text.slice(at + 4, at + 8) === 'IDAT') parts.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  const rows = new Uint8Array(
    await new Response(new Blob(parts).stream().pipeThrough(new DecompressionStream('deflate'))).arrayBuffer(),
  );
  const width = view.getUint32(16);
  const height = view.getUint32(20);
  const channels = bytes[25] === 6 ? 4 : 3;
  const levels = new Uint8Array(4 * width * height).fill(255);
  for (let y = 0, from = 0; y < height; y++) {
    const filter = rows[from++];
    for (let x = 0; x < width; x++) {
      for (let at = 4 * (y * width + x), end = at + channels; at < end; at++)
        levels[at] =
          rows[from++] +
          predict(filter, x && levels[at - 4], y && levels[at - 4 * width], x && y && levels[at - 4 * width - 4]);
    }
  }
  return new ImageData(new Uint8ClampedArray(levels.buffer), width, height);
}

function placeIn(image: ImageData | undefined, x: number, y: number): number {
  return image && x >= 0 && y >= 0 && x < image.width && y < image.height ? 4 * (y * image.width + x) : -1;
}

/** Returns a picture in which pixels that differ are red, and those that the mask leaves out are blue. */
function differenceOf(
  expected: ImageData,
  actual: ImageData,
  mask: ImageData | undefined,
  [left, top]: readonly number[],
): ImageData {
  const result = new ImageData(Math.max(expected.width, actual.width), Math.max(expected.height, actual.height));
  const words = new Uint32Array(result.data.buffer);
  const [a, b] = [expected.data, actual.data];
  for (let pixel = 0; pixel < words.length; pixel++) {
    const x = pixel % result.width;
    const y = (pixel - x) / result.width;
    const i = placeIn(expected, x, y);
    const j = placeIn(actual, x, y);
    const k = placeIn(mask, left + x, top + y);
    let error = i < 0 || j < 0 ? 256 : 0;
    for (let channel = 0; channel < 4 && (a[i + 3] || b[j + 3]); channel++)
      error = Math.max(error, Math.abs(a[i + channel] - b[j + channel]) || 0);
    const isMasked = mask && k >= 0 && (mask.data[k] & mask.data[k + 1] & mask.data[k + 2] & mask.data[k + 3]) > 127;
    const darkness = ((1020 - a[i] - 2 * a[i + 1] - a[i + 2]) * a[i + 3]) >> 12;
    words[pixel] = isMasked ? 0xfff5d5b5 : error > review.tolerance ? 0xff0000ff : 0xffffffff - darkness * 0x010101;
  }
  return result;
}

const paneWidth = () => canvas.clientWidth / (state.mode === SIDE_BY_SIDE ? 2 : 1);

function drawSide(context: CanvasRenderingContext2D, side: number, left: number, from: number, to: number): void {
  const { zoom, centre, sides, pixel } = state;
  const x = left + paneWidth() / 2 - centre[0] * zoom;
  const y = canvas.clientHeight / 2 - centre[1] * zoom;
  const { bitmap } = sides[side] ?? {};
  context.save();
  context.beginPath();
  context.rect(from, 0, to - from, canvas.clientHeight);
  context.clip();
  context.imageSmoothingEnabled = zoom < 1;
  if (bitmap) context.drawImage(bitmap, x, y, bitmap.width * zoom, bitmap.height * zoom);
  if (pixel && zoom >= 8) context.strokeRect(x + pixel[0] * zoom, y + pixel[1] * zoom, zoom, zoom);
  const name = `${['expected', 'actual', 'difference'][side]}${bitmap ? '' : ': none'}`;
  context.fillStyle = '#1f242bcc';
  context.fillRect(from + 6, 6, context.measureText(name).width + 12, 20);
  context.fillStyle = '#fff';
  context.fillText(name, from + 12, 20);
  context.restore();
}

function draw(): void {
  const { mode, pixel, sides } = state;
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = '13px system-ui';
  modeButtons.forEach((button, i) => (button.ariaPressed = String(i === mode)));
  slider.hidden = mode !== SLIDER;
  const [left, top] = current().corner ?? [0, 0];
  const valueIn = (side: Side, at = placeIn(side?.data, pixel?.[0] ?? -1, pixel?.[1] ?? -1)) =>
    at < 0 ? 'none' : side?.data.data.subarray(at, at + 4).join(' ');
  element('values').textContent =
    pixel && sides.some(Boolean)
      ? `(${left + pixel[0]}, ${top + pixel[1]})   expected ${valueIn(sides[0])}   actual ${valueIn(sides[1])}`
      : '';
  if (!sides.some(Boolean)) return;
  if (mode > SLIDER) {
    drawSide(context, mode === FLICKER ? state.flicker : 2, 0, 0, width);
    return;
  }
  const cut = width * (mode === SLIDER ? slider.valueAsNumber / 100 : 0.5);
  drawSide(context, 0, 0, 0, cut - 1);
  drawSide(context, 1, mode === SLIDER ? 0 : cut, cut + 1, width);
}

function change(changes: Partial<typeof state>): void {
  Object.assign(state, changes);
  draw();
}

function fit(): void {
  const [width, height] = (['width', 'height'] as const).map((side) =>
    Math.max(1, ...state.sides.map((picture) => picture?.data[side] ?? 0)),
  );
  change({ centre: [width / 2, height / 2], zoom: 0.96 * Math.min(paneWidth() / width, canvas.clientHeight / height) });
}

function goToWorst(): void {
  const { worst, corner = [0, 0] } = current();
  const pixel = worst?.map((at, axis) => at - corner[axis]);
  if (pixel) change({ pixel, centre: pixel.map((at) => at + 0.5), zoom: CLOSE_ZOOM });
}

const decodedMask = decode(review.mask);

async function show(): Promise<void> {
  const picture = current();
  const { name, problem = 'it passed', files = [], corner } = picture;
  const [expected, actual, mask] = await Promise.all([decode(files.at(0)), decode(files.at(1)), decodedMask]);
  if (picture !== current()) return;
  const images = [expected, actual, expected && actual && differenceOf(expected, actual, mask, corner ?? [0, 0])];
  const sides = await Promise.all(images.map(async (data) => data && { data, bitmap: await createImageBitmap(data) }));
  if (picture !== current()) return;
  element('problem').textContent =
    `${name}: ${problem}${corner ? '. The page has room only for the part around that pixel.' : ''}`;
  Object.assign(state, { sides, pixel: undefined });
  fit();
}

function step(by: number): void {
  list.selectedIndex = Math.min(Math.max(list.selectedIndex + by, 0), list.length - 1);
  void show();
}

/** Returns the pointer's offset from the middle of its pane. */
function offsetOf({ offsetX, offsetY }: MouseEvent): number[] {
  return [(offsetX % paneWidth()) - paneWidth() / 2, offsetY - canvas.clientHeight / 2];
}

function zoomBy(factor: number, offset = [0, 0]): void {
  const zoom = Math.min(Math.max(state.zoom * factor, 0.01), 256);
  change({ zoom, centre: state.centre.map((at, axis) => at + offset[axis] / state.zoom - offset[axis] / zoom) });
}

function setMode(mode: number): void {
  const isFitted = state.zoom < CLOSE_ZOOM / 4;
  change({ mode });
  if (isFitted) fit();
}

const KEYS: Partial<Record<string, () => void>> = {
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  '+': () => zoomBy(2),
  '=': () => zoomBy(2),
  '-': () => zoomBy(0.5),
  0: fit,
  w: goToWorst,
  ...Object.fromEntries(modeButtons.map((_, mode) => [mode + 1, () => setMode(mode)])),
};

addEventListener('keydown', (event) => {
  const action = event.ctrlKey || event.metaKey ? undefined : (KEYS[event.key] ?? KEYS[event.key.toLowerCase()]);
  if (action) event.preventDefault();
  action?.();
});
addEventListener('resize', draw);
canvas.addEventListener('wheel', (event) => {
  event.preventDefault();
  zoomBy(2 ** (-event.deltaY / 300), offsetOf(event));
});
canvas.addEventListener('pointermove', (event) => {
  const moved = event.buttons ? [event.movementX, event.movementY] : [0, 0];
  const centre = state.centre.map((at, axis) => at - moved[axis] / state.zoom);
  change({ centre, pixel: offsetOf(event).map((offset, axis) => Math.floor(centre[axis] + offset / state.zoom)) });
});
modeButtons.forEach((button, mode) => (button.onclick = () => setMode(mode)));
element('worst').onclick = goToWorst;
element('fit').onclick = fit;
slider.oninput = draw;
list.onchange = show;
setInterval(() => {
  if (state.mode === FLICKER) change({ flicker: 1 - state.flicker });
}, FLICKER_MS);
for (const { name, problem } of review.pictures)
  list.add(Object.assign(new Option(`${problem ? '✗' : '✓'} ${name}`), { className: problem ? 'failed' : '' }));
step(1);
