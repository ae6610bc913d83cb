/** Serves the viewer on loopback, to whoever has its token. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ZodType } from 'zod';
import { FlurryError, inputError, messageOf } from '../core/errors.js';
import { sum } from '../core/math.js';
import { packageFile } from '../core/package.js';
import type { Renderer } from '../render/renderer.js';
import { VIEWER_STYLE, viewerPage } from './markup.js';
import { Pictures, type ViewedPicture } from './pictures.js';
import type { News, PictureRequest } from './protocol.js';
import { DRAW_REQUEST, EXPORT_REQUEST, PIXEL_REQUEST, readRequest, RefusedRequest } from './requests.js';
import type { Subject } from './subject.js';
import { Turns } from './turns.js';

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/**
 * The hosts that are served, with any port, since a tunnel may change it. Any other name that resolves to loopback is
 * someone else's site.
 */
const OWN_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

type Reply = readonly [type: string, ...body: (string | Uint8Array)[]];

const asJson = (value: unknown): Reply => ['application/json', JSON.stringify(value)];

function packed({ answer, png }: ViewedPicture): Reply {
  const head = Buffer.from(`....${JSON.stringify(answer)}`);
  head.writeUInt32BE(head.length - 4);
  return ['application/octet-stream', head, png];
}

function statusOf(error: unknown): number {
  if (error instanceof RefusedRequest) return error.status;
  return error instanceof FlurryError && error.kind === 'input' ? 400 : 500;
}

function send(response: ServerResponse, status: number, [type, ...body]: Reply): void {
  const length = sum(body.map((part) => Buffer.byteLength(part)));
  // A message that was refused unread is not waited for.
  response.writeHead(status, {
    ...HEADERS,
    'content-type': type,
    'content-length': length,
    ...(status > 400 && { connection: 'close' }),
  });
  for (const part of body) response.write(part);
  response.end();
}

export async function serveViewer(
  subject: Subject,
  renderer: Renderer,
  port: number,
): Promise<{ url: URL; close(): Promise<void> }> {
  const token = randomBytes(24).toString('base64url');
  const pictures = new Pictures(subject, renderer);
  const turns = new Turns();
  const isToken = (given: string | null) =>
    Buffer.byteLength(given ?? '') === token.length && timingSafeEqual(Buffer.from(given ?? ''), Buffer.from(token));

  async function reply(request: IncomingMessage, signal: AbortSignal): Promise<Reply | undefined> {
    const { host = '', origin = `http://${host}` } = request.headers;
    if (!OWN_HOST.test(host) || origin !== `http://${host}`)
      throw new RefusedRequest(403, 'the viewer answers only its own page, at localhost');
    const { pathname, searchParams } = new URL(`http://localhost${request.url}`);
    const [, first, ...rest] = pathname.split('/');
    if (!isToken(pathname === '/' ? searchParams.get('token') : first))
      throw new RefusedRequest(403, 'open the whole URL that `render view` printed, with its token');
    const route = `${request.method} ${rest.join('/')}`;
    if (route === 'GET ') return ['text/html; charset=utf-8', viewerPage(token)];
    if (route === 'GET style.css') return ['text/css; charset=utf-8', VIEWER_STYLE];
    if (route === 'GET page.js')
      return ['text/javascript; charset=utf-8', await readFile(packageFile('dist/viewer/page.js'))];
    if (route === 'GET about') return asJson(subject.about());
    if (route === 'GET news') {
      await subject.look();
      return asJson({ revision: subject.revision, isWorking: turns.isRunning } satisfies News);
    }
    async function inTurn<T extends PictureRequest>(schema: ZodType<T>, answer: (asked: T) => Promise<Reply>) {
      const asked = await readRequest(request, schema);
      subject.requireGiven(asked.scene);
      return turns.take(`${route} ${asked.tab}`, () => answer(asked));
    }
    if (route === 'POST draw') return inTurn(DRAW_REQUEST, async (asked) => packed(await pictures.draw(asked, signal)));
    if (route === 'POST export')
      return inTurn(EXPORT_REQUEST, async (asked) => packed(await pictures.export(asked, signal)));
    if (route === 'POST pick') return inTurn(PIXEL_REQUEST, async (asked) => asJson(await pictures.pick(asked)));
    throw new RefusedRequest(404, 'there is nothing here');
  }

  const server = createServer((request, response) => {
    const leaving = new AbortController();
    response.on('close', () => leaving.abort());
    reply(request, leaving.signal).then(
      (found) => send(response, found ? 200 : 204, found ?? ['text/plain']),
      (error: unknown) => send(response, statusOf(error), asJson({ error: messageOf(error) })),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw inputError(`cannot listen on port ${port}: ${messageOf(error)}`, error);
  });
  return {
    url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`),
    async close() {
      server.close().closeAllConnections();
      await turns.take('close', () => pictures.close());
    },
  };
}
