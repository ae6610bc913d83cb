import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { channelDistributions, logLikelihood } from '../../../src/compute/photons/distributions.js';
import { lightMap } from '../../../src/compute/photons/light-map.js';
import { opticalScene } from '../../../src/compute/photons/optical-scene.js';
import { resultsOf } from '../../../src/compute/photons/results.js';
import { sequenceOf } from '../../../src/compute/photons/sequence.js';
import { countPhotons, simulatePhotons, transportOn } from '../../../src/compute/photons/simulate.js';
import { SourceTable } from '../../../src/compute/photons/source-table.js';
import { cherenkovLight, poisson } from '../../../src/compute/photons/yields.js';
import { sum } from '../../../src/core/math.js';
import { Random } from '../../../src/core/random.js';
import { npyHeader } from '../../../src/formats/npy.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { workspace } from '../../support/cli.js';
import { testGpu } from '../../support/gpu.js';
import { beamAt, DETECT } from '../../support/optics.js';
import { fileOf } from '../../support/tables.js';

const renderer = rendererOn(await testGpu());

/** A cube of 200 mm, each of whose faces is four channels. */
function tank(sources, more = {}) {
  const place = [0, 1, 2].flatMap((axis) =>
    [-1, 1].flatMap((sign) =>
      [0, 1, 2, 3].map((corner) => {
        const offsets = [100 * sign, corner & 1 ? 50 : -50, corner & 2 ? 50 : -50];
        return {
          aim: [0, 1, 2].map((i) => Number(i === axis)),
          translate: [0, 1, 2].map((i) => offsets[(i + 3 - axis) % 3]),
        };
      }),
    ),
  );
  return {
    version: 1,
    materials: { water: { index: 1.33, scintillation: { yield: 50, spectrum: 420, decay: 3 } } },
    medium: 'water',
    surfaces: { sensor: { detect: 0.3, absorb: 0.7 } },
    solids: [{ shape: { type: 'rectangle', size: [100, 100] }, surface: 'sensor', channel: 0, place }],
    readout: {
      jitter: [
        [-0.1, 1],
        [0.1, 1],
      ],
      charge: [
        [0.5, 1],
        [1.5, 1],
      ],
    },
    sources,
    ...more,
  };
}

test("the Cherenkov yield is Frank and Tamm's, and counts are Poisson's", async () => {
  const perMm = (beta) => 2 * Math.PI * 7.2973526e-3 * 1e6 * (1 / 400 - 1 / 700) * (1 - 1 / (beta * 1.33) ** 2);
  assert.ok(Math.abs(cherenkovLight({ index: 1.33 }, 1, [400, 700]).perMm / perMm(1) - 1) < 1e-7);
  assert.equal(cherenkovLight({ index: 1.33 }, 0.75).perMm, 0);
  const pieces = Array.from({ length: 1e4 }, (_, i) => 200 + 0.06 * (i + 0.5)).map(
    (nm) => (0.06 / nm ** 2) * Math.max(0, 1 - 1 / (0.75 * (1.5 - (nm - 200) / 2000)) ** 2),
  );
  assert.ok(
    Math.abs(
      cherenkovLight(
        {
          index: [
            [200, 1.5],
            [800, 1.2],
          ],
        },
        0.75,
      ).perMm /
        (2 * Math.PI * 7297.3526 * sum(pieces)) -
        1,
    ) < 1e-4,
  );
  const file = fileOf('steps.csv', `x,y,z,x1,y1,z1,beta,charge\n${'0,0,0,0,6,8,0.9,-2\n'.repeat(2000)}`);
  const { usualPhotons } = await sequenceOf(await opticalScene(tank([{ type: 'steps', file, cherenkov: [400, 700] }])));
  assert.ok(Math.abs(usualPhotons - 8e4 * perMm(0.9)) < 5 * Math.sqrt(usualPhotons));
  for (const mean of [0.3, 20, 400]) {
    const counts = Array.from({ length: 20_000 }, (_, key) => poisson(mean, key));
    assert.ok(Math.abs(sum(counts) / 2e4 - mean) < 5 * Math.sqrt(mean / 2e4));
    assert.ok(Math.abs(sum(counts.map((count) => (count - mean) ** 2)) / 2e4 / mean - 1) < 0.08);
  }
});

test('events hold their hits, whatever the order of the rows, and shards equal one run event for event', () => {
  const { path, render, shell } = workspace();
  const steps = [7, 2, 7, 40, 3, 11].map(
    (event, i) => `${event},${10 * i},0,0,${10 * i},20,0,${1e6 * event},0.99,${i}`,
  );
  writeFileSync(path('steps.csv'), `Event,x,y,z,x1,y1,z1,time,beta,edep\n${steps.join('\n')}\n`);
  writeFileSync(path('light.csv'), `x,y,z,dx,dy,dz,wavelength,event,time\n${'1,2,3,0,0,1,500,3,3e6\n'.repeat(40)}`);
  writeFileSync(
    path('a.json'),
    JSON.stringify(
      tank([
        { type: 'steps', file: 'steps.csv' },
        { type: 'point', wavelength: 600, share: 0.1, time: 5e7 },
        { type: 'file', file: 'light.csv' },
      ]),
    ),
  );
  const run = render('photons -i a.json --check --picture none --events events.csv --hits hits.csv');
  assert.equal(run.status, 0, run.stdout + run.stderr);
  const rowsOf = (name) =>
    readFileSync(path(name), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',').map(Number));
  const events = rowsOf('events.csv');
  const hits = rowsOf('hits.csv');
  assert.deepEqual([...new Set(events.map(([event]) => event))], [2, 3, 7, 11, 40]);
  assert.deepEqual([...new Set(hits.map((hit) => hit[10]))].sort(), [0, 1, 2]);
  for (const hit of hits) assert.ok(hit[10] === 1 ? hit[4] === 600 : Math.abs(hit[2] - 1e6 * hit[9]) < 100);
  for (const [event, channel, count, earliest, charge] of events) {
    const own = hits.filter((hit) => hit[9] === event && hit[1] === channel);
    assert.deepEqual([count, earliest], [own.length, Math.min(...own.map((hit) => hit[2]))]);
    assert.ok(Math.abs(charge - sum(own.map((hit) => hit[3]))) < 1e-5);
  }
  assert.equal(sum(events.map((row) => row[2])), hits.length);
  assert.equal(
    shell(
      'for i in 1 2 3; do render photons -i a.json -r gpu --events e.csv --shard $i/3 -o parts || exit; done; render merge parts',
    ).status,
    0,
  );
  assert.deepEqual(
    [1, 2, 3].flatMap((i) => rowsOf(`e.${i}-of-3.csv`)),
    events,
  );
});

test("a step that is repeated has Poisson's spread, even a faint one", async () => {
  for (const mean of [0.3, 40]) {
    const file = fileOf('a.csv', `x,y,z,x1,y1,z1,edep\n0,0,0,0,0,1,${mean / 50}\n`);
    const hits = [];
    const onEvent = ({ event, channels }) => void (hits[event] = sum(channels.map((reading) => reading.hits)));
    await simulatePhotons(
      renderer,
      await opticalScene(tank([{ type: 'steps', file }], { surfaces: { sensor: DETECT } })),
      { eventCount: 1000, onEvent },
    );
    assert.equal(Object.keys(hits).length, 1000);
    assert.ok(Math.abs(sum(hits) / 1000 - mean) < 5 * Math.sqrt(mean / 1000));
    assert.ok(Math.abs(sum(hits.map((count) => (count - mean) ** 2)) / 1000 / mean - 1) < 0.3);
  }
});

test('a table that is read in parts, in small batches, gives what it gives whole', async () => {
  const random = new Random(1);
  const rows = Float32Array.from({ length: 7 * 500 }, (_, i) => (i % 7 === 6 ? 400 : random.unit() - 0.5));
  const source = {
    type: 'file',
    file: fileOf('a.npy', Buffer.concat([npyHeader("'<f4'", [500, 7]), Buffer.from(rows.buffer)])),
    share: 1,
  };
  const scene = await opticalScene(tank([source]));
  const table = await SourceTable.open(source, 0, source.file, assert.fail, 400);
  assert.equal(table.parts, 10);
  const whole = await simulatePhotons(renderer, scene, { photons: 1700 });
  const streamed = { ...scene, world: { ...scene.world }, tables: [table] };
  const transport = await transportOn(renderer, streamed);
  transport.batchSize = () => 333;
  assert.deepEqual(resultsOf(await countPhotons(transport, streamed, { photons: 1700 })), whole);
  transport.dispose();
});

test("the likelihood peaks at an event's true position", async () => {
  const at = (x) =>
    opticalScene(tank([{ type: 'point', position: [x, 10, 0], wavelength: 400 }], { photonsPerEvent: 300 }));
  const observed = [];
  await simulatePhotons(renderer, await at(20), {
    eventCount: 3,
    seed: 9,
    onEvent: (event) => void observed.push(event),
  });
  assert.deepEqual(
    observed.map(({ event }) => event),
    [0, 1, 2],
  );
  const scores = [];
  for (const x of [-20, 0, 20, 40, 60])
    scores.push(
      await channelDistributions(renderer, await at(x), { eventCount: 300 }).then((all) =>
        observed.map(({ channels }) => logLikelihood(all, channels)),
      ),
    );
  for (const event of observed.keys())
    assert.equal(scores.map((own) => own[event]).indexOf(Math.max(...scores.map((own) => own[event]))), 2);

  const all = await channelDistributions(renderer, await at(0), { eventCount: 50 });
  const one = { ...all, channels: all.channels.slice(0, 1) };
  const widths = all.timeEdges
    .slice(1)
    .map(
      (edge, i) => (edge - all.timeEdges[i]) * Math.exp(logLikelihood(one, [{ channel: 0, earliest: edge - 1e-6 }])),
    );
  assert.ok(Math.abs(sum(widths) + Math.exp(logLikelihood(one, [])) - 1) < 1e-3);
});

test('a light map is the solid angle, in total and by channel, and is a volume', async () => {
  const { path, render } = workspace();
  const disc = (z, channel) => ({
    shape: { type: 'disc', radius: 10, segments: 512 },
    surface: 'DETECT',
    channel,
    place: [{ translate: [0, 0, z] }],
  });
  const file = { version: 1, surfaces: { DETECT }, solids: [disc(0, 0), disc(30, 1)], sources: [beamAt(0)] };
  for (const backend of [renderer, rendererOn(undefined)]) {
    const map = await lightMap(backend, await opticalScene(file), {
      mapSize: [1, 1, 3],
      mapBox: [0, 0, 0, 0, 0, 30],
      photons: 15_000,
    });
    [5, 15, 25].forEach((z, cell) => {
      const shares = [z, 30 - z].map((height) => (1 - height / Math.hypot(height, 10)) / 2);
      assert.ok(Math.abs(map.efficiency[cell] - sum(shares)) < 5 * map.error[cell]);
      assert.ok(Math.abs(map.error[cell] / Math.sqrt((sum(shares) * (1 - sum(shares))) / 5000) - 1) < 0.1);
      shares.forEach((share, channel) =>
        assert.ok(
          Math.abs(map.channelEfficiency[3 * channel + cell] - share) < 5 * map.channelError[3 * channel + cell],
        ),
      );
    });
  }
  writeFileSync(path('a.json'), JSON.stringify(file));
  assert.equal(render('photons -i a.json --light-map m.npy --map-size 3,4,5 -n 6000').status, 0);
  assert.match(readFileSync(path('m.channels.error.npy'), 'latin1'), /\(2, 5, 4, 3,\)/);
  assert.equal(render('isosurface -i m.npy --iso 0.25 -s 16').status, 0);
});

test('a bad table names its row', async () => {
  for (const [text, message] of [
    ['x,y,z,x1,y1,z1,beta\n0,0,0,1,1,1,1\n0,0,0,1,1,1,30\n', /sources\[0\]\.file: .*step 2 has a beta outside/],
    ['x,y,z,x1,y1,z1\n0,0,0,1,1,1\n', /steps need the columns beta or edep/],
    ['x,y,z,x1,y1,z1,edep,event\n0,0,0,1,1,1,1,0.5\n', /step 1 has an event that is not/],
    ['x,y,z,x1,y1,z1,beta\n0,0,0,1,1,1,0.1\n', /the steps make no light/],
  ])
    await assert.rejects(
      opticalScene(tank([{ type: 'steps', file: fileOf('a.csv', text) }])).then((scene) =>
        simulatePhotons(renderer, scene),
      ),
      message,
    );
});

test('a light map has the spectrum of the light that the first source makes', async () => {
  const materials = {
    unused: { index: 1.5, scintillation: { yield: 1e4, spectrum: 300, decay: 1 } },
    water: { index: 1.33, scintillation: { yield: 50, spectrum: 420, decay: 3 } },
  };
  const only = (nm) => [
    [nm - 20, 0],
    [nm - 10, 1],
    [nm + 10, 1],
    [nm + 20, 0],
  ];
  const mapOf = async (source, nm) => {
    const surfaces = { sensor: { detect: only(nm), absorb: only(nm).map(([at, share]) => [at, 1 - share]) } };
    const { light, efficiency } = await lightMap(
      renderer,
      await opticalScene(tank([source, beamAt(0)], { materials, surfaces })),
      { mapSize: [1, 1, 1], photons: 500 },
    );
    return [light, efficiency[0]];
  };
  const steps = (column, value) => ({
    type: 'steps',
    file: fileOf('a.csv', `x,y,z,x1,y1,z1,${column}\n0,0,0,0,0,9,${value}\n`),
  });
  assert.deepEqual(await mapOf(steps('edep', 2), 420), ['the scintillation of water', 1]);
  assert.deepEqual(await mapOf({ ...steps('beta', 1), cherenkov: [595, 605] }, 600), [
    'Cherenkov light from 595 to 605 nm',
    1,
  ]);
  const file = fileOf('a.csv', 'x,y,z,dx,dy,dz,wavelength\n0,0,0,0,0,1,650\n');
  assert.deepEqual(await mapOf({ type: 'file', file }, 650), ["the first source's light", 1]);
});

test('late light leaves the prompt light its bins, and a bright channel its charge', async () => {
  const prompt = { type: 'point', wavelength: 400, share: 1000 };
  const scene = await opticalScene(tank([prompt, { ...prompt, share: 1, time: 1e5 }], { photonsPerEvent: 100 }));
  const all = await channelDistributions(renderer, scene, { eventCount: 200 });
  const one = { ...all, channels: all.channels.slice(0, 1) };
  const scores = [0.55, 5, 1e6, 1e7].map((earliest) => logLikelihood(one, [{ channel: 0, earliest }]));
  assert.ok(scores[0] > scores[1] + 3 && scores[2] > scores[3], scores.join());

  const lit = tank([{ ...beamAt(0), position: [50, 50, 0] }], { photonsPerEvent: 6000, surfaces: { sensor: DETECT } });
  const { channels, chargeEdges } = await channelDistributions(renderer, await opticalScene(lit), { eventCount: 1 });
  const bin = channels.find(({ events }) => events > 0).charges.indexOf(1);
  assert.ok(chargeEdges[bin] > 5700 && chargeEdges[bin + 1] < 6300);
});

test('events are written whole, and columns that go unused are named', () => {
  const { path, render } = workspace();
  const scene = tank([{ type: 'point', wavelength: 400 }], { photonsPerEvent: 100, surfaces: { sensor: DETECT } });
  writeFileSync(path('a.json'), JSON.stringify(scene));
  const run = (flags) => render(`photons -r cpu -i a.json --picture none ${flags}`);
  assert.equal(run('-n 250 --events e.csv').status, 0);
  const rows = readFileSync(path('e.csv'), 'utf8').trim().split('\n').slice(1);
  assert.equal(sum(rows.map((row) => Number(row.split(',')[2]))), 300);
  assert.match(run('--precision 0.1 --events e.csv').stderr, /give --event-count/);
  const observed = (header) => {
    writeFileSync(path('o.csv'), `${header}\n0,0.5,4\n`);
    const { stdout, stderr } = run('--event-count 20 --observed o.csv');
    return [/^ +0 +(\S+)$/m.exec(stdout)[1], /not used: (.*)/.exec(stderr)?.[1]];
  };
  assert.deepEqual(observed('channel,t,q'), observed('channel,earliest,charge'));
  assert.equal(observed('channel,when,q')[1], 'when');
});
