// What a description may say, and what each mistake in one is told.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import { createScene } from '../../src/index.js';
import { sceneSchema } from '../../src/resolve/schema.js';
import { valuesAt } from '../../src/scene/motion.js';
import { Random } from '../../src/core/random.js';
import { workspace } from '../support/cli.js';

const input = { x: [0, 1, 2, 3], y: [0, 1, 0, 1], k: ['a', 'b', 'a', 'b'] };
const keysOf = (scene) => scene.panels.map(({ layers }) => layers.map(({ keys }) => keys));

test('a key further out is a default, and every where on the way holds', async () => {
  const layers = [{ where: 'x < 3' }, { color: 'blue' }, { hidden: true }];
  const [[first, second, hidden]] = keysOf(await createScene({ input, color: 'red', where: 'x > 0', layers }));
  assert.deepEqual(
    [first.color, first.where, second.color, second.where, hidden],
    ['red', ['x > 0', 'x < 3'], 'blue', 'x > 0', undefined],
  );
  const panels = keysOf(await createScene({ input, layers, panels: [{ alpha: 0.5 }, { layers: [{}] }] }));
  assert.deepEqual(
    panels.map((own) => own.map(({ alpha }) => alpha)),
    [[0.5, 0.5], [undefined]],
  );
});

for (const [description, message] of [
  [{ input, layers: [{}, { colour: 'red' }] }, /"layers\[1\].colour" is not a key of a scene. Did you mean color\?/],
  [{ input, 'color-scale': 'log' }, /Did you mean colorScale\?/],
  [{ input, panels: [{ layers: [{ zoom: 2 }] }] }, /"panels\[0\].layers\[0\].zoom" belongs to a panel/],
  [{ input, panels: [{ legend: true }] }, /belongs to the scene/],
  [{ input, out: 'a.png' }, /names an output/],
  [{ input, zoom: 'near' }, /"zoom" must be a number/],
  [{ input, layers: [{}, { iso: 3 }] }, /"layers\[1\].iso" applies to no layer here: it is for isosurfaces/],
  [{ input, style: 'ball-and-stik' }, /Did you mean ball-and-stick\?/],
  [{ input, keyframes: [{ frame: 0, color: 'red' }] }, /"keyframes\[0\].color" cannot move/],
  [{ input, keyframes: [{ zoom: 1 }] }, /"keyframes\[0\].frame" must be a whole number/],
  [
    {
      input,
      keyframes: [
        { frame: 2, zoom: 1 },
        { frame: 2, zoom: 3 },
      ],
    },
    /given twice for frame 2/,
  ],
  [{ input, layers: [] }, /one or more objects/],
  [{ input, version: 2 }, /reads scenes of version 1/],
  [{ input, sort: 'x', shuffle: true }, /"shuffle" cannot be used with "sort"/],
  [{ input, facet: 'kk' }, /no column "kk".*Did you mean k/],
  [{ color: 'red' }, /say what to draw/],
  [JSON.parse('{"scene": "rgb", "__proto__": {"zoom": 2}}'), /"__proto__" is not a key/],
]) {
  test(`a mistake is explained: ${message.source}`, () => assert.rejects(createScene(description), message));
}

test('the schema that ships is up to date, takes saved scenes, and refuses a wrong key', () => {
  const schema = JSON.parse(readFileSync('docs/scene.schema.json', 'utf8'));
  assert.deepEqual(schema, JSON.parse(JSON.stringify(sceneSchema())));
  const isValid = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema);
  for (const name of ['layers', 'panels']) {
    assert.ok(
      isValid(JSON.parse(readFileSync(`fixtures/scenes-1/${name}.json`, 'utf8'))),
      JSON.stringify(isValid.errors),
    );
  }
  assert.ok(
    !isValid({ layers: [{ colour: 'red' }] }) && !isValid({ layers: [{ zoom: 2 }] }) && !isValid({ style: 'cubes' }),
  );
});

test("a file's paths are relative to it, and flags overrule its outer keys", () => {
  const { path, render, json } = workspace();
  mkdirSync(path('figures'));
  writeFileSync(path('a.csv'), 'x,y\n0,0\n1,1\n');
  const keyframes = [
    { frame: 0, zoom: 1 },
    { frame: 3, zoom: 2 },
  ];
  writeFileSync(
    path('figures/a.json'),
    `\ufeff${JSON.stringify({ input: '../a.csv', color: 'red', size: 16, keyframes })}`,
  );
  assert.equal(render('--scene figures/a.json -r cpu').status, 0);
  assert.deepEqual([json('out/report.json').frames, json('out/report.json').width], [4, 16]);
  assert.equal(
    render('--scene figures/a.json -r cpu --zoom 3 --color blue -o b.png --save-scene saved/b.json').status,
    0,
  );
  assert.deepEqual(
    [json('saved/b.json').input, json('saved/b.json').color, json('saved/b.json').keyframes],
    ['../a.csv', 'blue', undefined],
  );
  assert.match(
    render('--scene figures/a.json -r cpu --save-scene figures/a.json').stderr,
    /is an input, and will not be replaced/,
  );
  writeFileSync(path('bad.json'), '{\n"input": "a.csv",\n}');
  assert.match(render('--scene bad.json').stderr, /bad.json is not JSON, at line 3/);
});

test('a flag that takes one value is an error if it is given twice in one layer', () => {
  const { path, render, json } = workspace();
  writeFileSync(path('a.csv'), 'x,y\n0,0\n1,1\n2,2\n');
  const run = (flags) => render(`-i a.csv -r cpu -s 16 ${flags}`);
  assert.match(run('--color red --color blue').stderr, /--color is given twice/);
  assert.match(run('--layer --color red --color blue').stderr, /given twice in one layer/);
  assert.match(run('--layer --zoom 2 --layer --zoom 3').stderr, /--zoom is given twice/);
  assert.match(run('--layer --layer --iso 3').stderr, /--iso in layer 2 applies to no layer/);
  assert.equal(run('--color red --layer --color blue --layer --where x>0 --where y<2').status, 0);
  assert.equal(json('out/report.json').choices['layer 2 rows'], 'where x>0; where y<2');
});

test('motion passes through its keyframes, never overshoots them, and has no jumps in its pace', () => {
  const random = new Random(7);
  for (let trial = 0; trial < 50; trial++) {
    let frame = 0;
    const track = Array.from({ length: 2 + (trial % 4) }, () => ({
      frame: (frame += 20 + (random.draw() % 60)),
      value: 0.1 + 9 * random.unit(),
    }));
    for (const key of ['zoom', 'alpha']) {
      const at = (own) => valuesAt({ [key]: track }, { frame: own, last: 999 })[key];
      track.forEach(({ frame: own, value }, i) => {
        assert.ok(Math.abs(at(own) - value) < 1e-12);
        const next = track[i + 1];
        if (!next) return;
        for (let between = own; between < next.frame; between++)
          assert.ok((at(between) - value) * (at(between) - next.value) <= 1e-12);
        if (i > 0 || key === 'zoom') assert.ok(Math.abs(at(own + 1e-4) - 2 * value + at(own - 1e-4)) < 1e-7);
      });
    }
  }
});
