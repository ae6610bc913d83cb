/** From a drag sent to a viewer's server until the new picture has arrived. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { systemError } from '../core/errors.js';
import { quantile } from '../core/math.js';
import { packageFile } from '../core/package.js';
import { readImage } from '../formats/pictures/read.js';
import type { ParticleOptions } from '../options/particles.js';
import { fileScene } from '../resolve/library.js';
import type { DrawAnswer, DrawRequest } from '../viewer/protocol.js';
import { cloudNpy } from './inputs.js';
import { elapsed, repeat, verify, WrongResult, type Line } from './line.js';

async function post(url: URL, body: DrawRequest): Promise<{ answer: DrawAnswer; png: Buffer }> {
  const [response] = (await once(
    request(new URL(`/${url.searchParams.get('token')}/draw`, url), { method: 'POST' }).end(JSON.stringify(body)),
    'response',
  )) as [Readable];
  const bytes = Buffer.concat((await response.toArray()) as Buffer[]);
  const end = 4 + bytes.readUInt32BE(0);
  return { answer: JSON.parse(bytes.toString('utf8', 4, end)) as DrawAnswer, png: bytes.subarray(end) };
}

export const VIEW_LINE: Line = {
  name: 'view10M',
  async measure(context) {
    const [input, side] = [await cloudNpy(context), context.gpu.info.software ? 192 : 1024];
    const args = [
      fileURLToPath(packageFile('bin/render.js')),
      'view',
      '--input',
      input,
      '--color',
      'z',
      '--renderer',
      'gpu',
      '--no-open',
      '--quiet',
    ];
    const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
    try {
      const { value: line } = (await createInterface(server.stdout)[Symbol.asyncIterator]().next()) as {
        value?: string;
      };
      if (line === undefined) throw systemError('render view did not start');
      const asked = { tab: 'bench', width: side, height: side };
      let last = await post(new URL(line), { ...asked, changes: {} });
      const inServer: number[] = [];
      const samples = await repeat(50, () =>
        elapsed(async () => {
          last = await post(new URL(line), {
            ...asked,
            changes: last.answer.changes,
            isDraft: true,
            move: { scale: 1, shift: [0, 0], turn: [1, 0] },
          });
          inServer.push(last.answer.milliseconds);
        }),
      );
      const image = await readImage(last.png);
      if (image.width !== side) throw new WrongResult('its drafts were too slow to keep their size');
      const [view, focus, camera] = ['view', 'focus', 'camera'].map((name) =>
        String(last.answer.changes[name]).split(',').map(Number),
      );
      const { maxError } = await verify(
        await fileScene(input, { color: 'z', view, focus, camera } as unknown as ParticleOptions),
        0,
        image,
      );
      return { samples, maxError, stages: { draw: quantile(inServer, 0.5) }, fileBytes: { ours: last.png.length } };
    } finally {
      server.kill('SIGINT');
    }
  },
};
