import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { BIN } from './cli.js';

/** `render view`, until the test ends. */
export async function startViewer(context, args, cwd, stdin?) {
  const server = spawn(process.execPath, [BIN, 'view', '--no-open', ...args], { cwd });
  context.after(() => server.kill('SIGKILL'));
  server.stdin.end(stdin);
  let notices = '';
  server.stderr.on('data', (text) => (notices += text));
  const { value } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!value) throw new Error(notices);
  const url = new URL(value);
  async function send(route, body?, headers = {}) {
    const path = route.startsWith('/') ? route : `/${url.searchParams.get('token')}/${route}`;
    const asking = request({ host: url.hostname, port: url.port, path, method: body ? 'POST' : 'GET', headers });
    const [response] = await once(asking.end(body && JSON.stringify(body)), 'response');
    return { status: response.statusCode, bytes: await buffer(response) };
  }
  const { scene } = JSON.parse(String((await send('about')).bytes));
  const draw = (more, headers?) => send('draw', { tab: 'a', width: 48, height: 48, scene, ...more }, headers);
  return { server, url, scene, send, draw, notices: () => notices };
}

/** A scene of one panel, with some keys of its first layer and of that panel changed. */
export function changed({ panels: [{ layers, ...panel }], ...scene }, layer, panelKeys = {}) {
  return { ...scene, panels: [{ ...panel, ...panelKeys, layers: layers.with(0, { ...layers[0], ...layer }) }] };
}
