/** Reads what a page sends, and trusts none of it. */
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { MAX_SIDE } from '../core/image.js';
import type { DrawRequest, PixelRequest } from './protocol.js';

const MOST_BYTES = 2 ** 16;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const side = z.int().min(1).max(MAX_SIDE);
const pair = (most: number) => z.tuple([z.number().min(-most).max(most), z.number().min(-most).max(most)]);
const picture = {
  changes: z.record(z.string().max(40), z.union([z.string().max(4096), z.boolean()])),
  frame: z.int().min(0).optional(),
  width: side,
  height: side,
};

export const DRAW_REQUEST: z.ZodType<DrawRequest> = z.strictObject({
  ...picture,
  tab: z.string().max(64),
  isDraft: z.boolean().optional(),
  move: z.strictObject({ scale: z.number().min(1e-9).max(1e9), shift: pair(1e10), turn: pair(1e6) }).optional(),
});

export const PIXEL_REQUEST: z.ZodType<PixelRequest> = z.strictObject({
  ...picture,
  at: z.tuple([z.int().min(0), z.int().min(0)]),
});

export async function readRequest<T>(request: IncomingMessage, schema: z.ZodType<T>): Promise<T> {
  if (!(Number(request.headers['content-length']) <= MOST_BYTES))
    throw new Refusal(413, `a message must state its length, of at most ${MOST_BYTES} bytes`);
  const result = schema.safeParse(await json(request).catch(() => undefined));
  if (result.success) return result.data;
  throw new Refusal(400, z.prettifyError(result.error));
}
