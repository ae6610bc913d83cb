/** `flurry-render/testing`: a pixel test for any test runner. It needs no GPU. */
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { inputError } from './core/errors.js';
import type { Image, Size } from './core/image.js';
import { makeFolder, writeWhole } from './formats/files.js';
import { pathOf } from './formats/inputs.js';
import { isPng } from './formats/pictures/png-chunks.js';
import { openPicture } from './formats/pictures/read.js';
import { checkOptions } from './options/check.js';
import { COMPARISON_OPTIONS, type ComparisonOptions } from './options/gates.js';
import { comparePair } from './output/diff/pair.js';
import { rulesOf } from './output/diff/rules.js';
import { evidencePaths } from './output/evidence.js';
import { encodePng } from './render/png/zlib-encoder.js';

export type { ComparisonOptions };

/** The path or the bytes of a PNG; a frame in either format; or RGBA pixels. */
export type Picture = string | URL | Uint8Array | Image | (Size & { readonly data: Uint8Array | Uint8ClampedArray });

const HOW_TO_APPROVE = 'To approve it, run the tests once with FLURRY_UPDATE=1.';

/** Jest runs tests in a realm of their own, where `instanceof` knows neither bytes nor URLs. */
function isFile(picture: Picture): picture is string | URL | Uint8Array {
  return typeof picture === 'string' || ArrayBuffer.isView(picture) || 'href' in Object(picture);
}

function pngOf(picture: Picture): Uint8Array {
  if (isFile(picture)) {
    const opened = openPicture(ArrayBuffer.isView(picture) ? Buffer.from(picture) : pathOf(String(picture)));
    if (opened.timing) throw inputError('expectPicture takes a still picture; `render diff` compares animations');
    const [image] = opened.frames();
    return opened.png?.file ?? encodePng(image, true);
  }
  const { width, height, pixels, data = pixels } = Object(picture) as Partial<Image & { data: Uint8Array }>;
  if (data && isPng(Buffer.from(data.subarray(0, 8)))) return pngOf(data);
  if (!width || !height || data?.length !== 4 * width * height)
    throw inputError(
      'the actual picture must be a PNG, its path, a frame or RGBA pixels with their size; one that is made asynchronously must be awaited',
    );
  return encodePng({ width, height, pixels: new Uint8Array(data) }, true);
}

/** Throws unless `actual` matches the PNG at `approved`. The pictures of a failure go in `differences/`, or in `out`. */
export async function expectPicture(
  actual: Picture,
  approved: string | URL,
  given: ComparisonOptions = {},
): Promise<void> {
  const options = checkOptions(COMPARISON_OPTIONS, given);
  const { out = 'differences', update = /^(1|true)$/i.test(process.env.FLURRY_UPDATE ?? '') } = options;
  const expected = pathOf(String(approved));
  if (!/\.png$/i.test(expected)) throw inputError(`the approved picture must be NAME.png, not ${expected}`);
  const png = pngOf(actual);
  const evidence = join(
    out,
    relative('.', expected)
      .replace(/^(\.\.[\\/])+|^\w:/, '')
      .slice(0, -4),
  );
  const paths = evidencePaths(evidence);
  await Promise.all(paths.map((path) => rm(path, { force: true })));
  const pair = { expected, actual: png, evidence: update ? undefined : evidence };
  const result = existsSync(expected) ? await comparePair.run(pair, await rulesOf(options), false) : undefined;
  if (result?.status === 'same') return;
  if (update || !result?.pictures) {
    const path = update ? expected : paths[1];
    await makeFolder(dirname(path));
    await writeWhole(path, png);
  }
  if (update) return;
  const problem = result
    ? `The picture does not match ${expected}: ${result.problem}.`
    : `There is no approved picture ${expected}.`;
  throw new Error(`${problem}\nSee ${(result?.pictures?.slice(1) ?? [paths[1]]).join(' and ')}.\n${HOW_TO_APPROVE}`);
}
