/** A benchmark of the time from a drag sent to a viewer's server until the new picture has arrived. */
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
import type { Keys } from '../options/option.js';
import type { ParticleOptions } from '../options/particles.js';
import { fileScene } from '../resolve/library.js';
import type { DrawAnswer, DrawRequest } from '../viewer/protocol.js';
import { cloudNpy } from './inputs.js';
import { elapsed, repeat, verify, WrongResult, type Benchmark } from './benchmark.js';

async function post(url: URL, body: DrawRequest): Promise<{ answer: DrawAnswer; png: Buffer }> {
  const [response] = (await once(
    request(new URL(`/${url.searchParams.get('token')}/draw`, url), { method: 'POST' }).end(JSON.stringify(body)),
    'response',
  )) as [Readable];
  const bytes = Buffer.concat((await response.toArray()) as Buffer[]);
  const end = 4 + bytes.readUInt32BE(0);
  return { answer: JSON.parse(bytes.toString('utf8', 4, end)) as DrawAnswer, png: bytes.subarray(end) };
}

export const VIEWER_DRAG: Benchmark = {
  name: 'view10M',
  async measure(context) {
    const input = await cloudNpy(context);
    const side = context.gpu.info.software ? 192 : 1024;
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
      const url = new URL(line);
      const keys = { input: [input], color: 'z' };
      const ask = (view: Keys, isDraft: boolean) =>
        post(url, {
          tab: 'bench',
          width: side,
          height: side,
          isDraft,
          scene: { panels: [{ ...view, layers: [keys] }] },
        });
      let last = await ask({}, false);
      let view = last.answer.viewports[0].keys;
      const inServer: number[] = [];
      const samples = await repeat(50, () =>
        elapsed(async () => {
          const [azimuth, elevation] = view.camera ?? [];
          view = { ...view, camera: [azimuth + 1, elevation] };
          last = await ask({ ...view }, true);
          inServer.push(last.answer.milliseconds);
        }),
      );
      const image = await readImage(last.png);
      if (image.width !== side) throw new WrongResult('its drafts were too slow to keep their size');
      const { maxError } = await verify(await fileScene(input, { color: 'z', ...view } as ParticleOptions), 0, image);
      return { samples, maxError, stages: { draw: quantile(inServer, 0.5) }, fileBytes: { ours: last.png.length } };
    } finally {
      server.kill('SIGINT');
    }
  },
};
