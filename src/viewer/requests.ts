/** Reads what a page sends, and trusts none of it. */
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { MAX_SIDE } from '../core/image.js';
import type { Options } from '../options/option.js';
import { PANEL_OPTIONS, SCENE_OPTIONS } from '../options/scene.js';
import { LAYER_KEYS } from '../resolve/keys.js';
import type { DrawRequest, ExportRequest, PickRequest } from './protocol.js';

const MOST_BYTES = 2 ** 21;

export class RefusedRequest extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const side = z.int().min(1).max(MAX_SIDE);
const size = { width: side, height: side };

/** Returns the schema for one level's keys. Their values are checked when the scene is made. */
const keysOf = (options: Options) =>
  Object.fromEntries(Object.keys(options).map((key) => [key, z.unknown().optional()]));
const keyframes = z.array(z.looseObject({ frame: z.int() })).optional();
const layer = z.strictObject({ ...keysOf(LAYER_KEYS), keyframes });
const panel = z.strictObject({ ...keysOf(PANEL_OPTIONS), keyframes, layers: z.array(layer).min(1) });
const scene = z.strictObject({ ...keysOf(SCENE_OPTIONS), panels: z.array(panel).min(1) });
const picture = { ...size, scene, tab: z.string().max(64), frame: z.int().min(0).optional() };

export const DRAW_REQUEST: z.ZodType<DrawRequest> = z.strictObject({ ...picture, isDraft: z.boolean().optional() });

export const EXPORT_REQUEST: z.ZodType<ExportRequest> = z.strictObject({ ...picture, to: z.strictObject(size) });

export const PIXEL_REQUEST: z.ZodType<PickRequest> = z.strictObject({
  ...picture,
  at: z.tuple([z.int().min(0), z.int().min(0)]),
});

export async function readRequest<T>(request: IncomingMessage, schema: z.ZodType<T>): Promise<T> {
  if (!(Number(request.headers['content-length']) <= MOST_BYTES))
    throw new RefusedRequest(413, `a message must state its length, of at most ${MOST_BYTES} bytes`);
  const result = schema.safeParse(await json(request).catch(() => undefined));
  if (result.success) return result.data;
  throw new RefusedRequest(400, z.prettifyError(result.error));
}
