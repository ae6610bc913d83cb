import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { settleLayout } from '../../src/render/settle.js';
import { figureOf } from '../../src/render/overlay/patches.js';
import { rendererOn } from '../../src/render/renderer.js';
import { axisTicks } from '../../src/scene/overlay/ticks.js';
import { fileScene, particleScene } from '../../src/resolve/library.js';
import { workspace } from '../support/cli.js';
import { dataOf, decode, drawImage, pixelAt } from '../support/pictures.js';

const ODD = '<script>&"x"</script> (a) \\ é';
const CSV = `dose,effect,size,kind\n${[1, 10, 100, 1000, 0].map((dose, i) => `${dose},${i - 2},${4 ** i},${i < 2 ? 'CD4+/CD45RA+/CD25- Naive T cells of the blood' : `"${ODD.replaceAll('"', '""')}"`}`).join('\n')}\n`;

async function textsOf(data, options, width = 1024) {
  const layout = await settleLayout(undefined, await particleScene(data, options), { width, height: width });
  return (await figureOf(layout, 0)).marks.filter(({ kind }) => kind === 'text');
}

test('scales put values where their ticks are, and count what they cannot show', async () => {
  for (const [yScale, values, places] of [
    ['log', [1, 10, 1000], [0, 1, 3]],
    ['symlog', [-99, 0, 9], [-2, 0, 1]],
    ['mercator', [0, 45, 60], [0, 0.8813736, 1.3169579]],
  ]) {
    const scene = await particleScene(
      { a: [0, 0, 0, 0], b: [...values, { log: 0, symlog: NaN, mercator: 90 }[yScale]] },
      { x: 'a', y: 'b', yScale, aggregate: 'count', aspect: 'stretch', view: [-1, values[0], 1, values[2]] },
    );
    assert.match(
      scene.warnings.join(),
      yScale === 'symlog' ? /1 row dropped/ : /1 row left out, since a \w+ scale shows only/,
    );
    const grid = await rendererOn(undefined).grid(scene, { width: 1, height: 100 });
    const share = (places[1] - places[0]) / (places[2] - places[0]);
    assert.deepEqual(
      [...grid.values.keys()].filter((row) => grid.values[row] > 0),
      [0, 99 - Math.floor(100 * share), 99],
    );
    assert.ok(Math.abs(grid.view[3] - values[2]) < 1e-9);
  }
  const ticks = (scale, start, end) =>
    axisTicks({ title: '', scale }, start, end, 9)
      .ticks.map(({ text, fraction }) => `${text}@${fraction.toFixed(2)}`)
      .join(' ');
  assert.equal(ticks('log', 4, 8), '10⁴@0.00 10⁵@0.25 10⁶@0.50 10⁷@0.75 10⁸@1.00');
  assert.equal(ticks('symlog', -3.1, 3.1), '−1000@0.02 −100@0.18 −10@0.33 0@0.50 10@0.67 100@0.82 1000@0.98');
  assert.match(ticks('symlog', -7.5, 6.5), /^−10⁶@\S+ −10⁴@\S+ −10²@\S+ 0@\S+ 10²@\S+ 10⁴@\S+ 10⁶@\S+$/);
  await assert.rejects(
    particleScene({ x: [1], y: [1] }, { xScale: 'log', view: [0, 0, 1, 1] }),
    /--view has 0, and a log scale/,
  );
});

test('an axis of categories names them in order, under its title', async () => {
  const texts = await textsOf({ day: ['b10', 'b2', 'a'], n: [1, 2, 3] }, { x: 'day', y: 'n', xTitle: 'The day' });
  assert.deepEqual(
    texts
      .filter(({ text }) => /^[ab]/.test(text))
      .sort((a, b) => a.x - b.x)
      .map(({ text }) => text),
    ['a', 'b2', 'b10'],
  );
  assert.ok(texts.some(({ text }) => text === 'The day'));
});

test("a legend wraps a long name, and a palette's names keep their colours under a filter", async () => {
  const data = { x: [0, 1], y: [0, 1], kind: ['CD4+/CD45RA+/CD25- Naive T cells of the blood', 'b'] };
  const lines = (await textsOf(data, { color: 'kind', legend: true })).map(({ text }) => text);
  assert.equal(lines.join('').replaceAll(' ', ''), `kind${data.kind.toReversed().join('').replaceAll(' ', '')}`);
  const scene = await particleScene(data, {
    color: 'kind',
    palette: 'b=lime',
    where: 'x > 0',
    radius: '9px',
    alpha: 1,
  });
  assert.deepEqual(pixelAt(await drawImage(undefined, scene, { width: 32 }), 16, 16), [0, 255, 0, 255]);
});

test("categories go in their file's order, or by the numbers that they start with", async () => {
  for (const name of readdirSync('fixtures/cases/ordered')) {
    const scene = await fileScene(`fixtures/cases/ordered/${name}`, {
      x: 'grade',
      y: 'n',
      color: 'grade',
      palette: 'Set2',
    });
    const order = ['low', 'mé;dium', 'high'];
    assert.deepEqual(
      [dataOf(scene).particles.mappings.x.categories, dataOf(scene).coloring.rule.labels],
      [order, order],
      name,
    );
  }
  for (const bin of [
    ['0.125 mg', '0.25 mg', '0.5 mg', 'none'],
    ['(-inf, -2]', '(-2, -1]', '(-1, 0.5]', '(0.5, 9]'],
  ]) {
    const scene = await particleScene({ bin: bin.toReversed(), n: [1, 2, 3, 4] }, { x: 'bin', y: 'n' });
    assert.deepEqual(dataOf(scene).particles.mappings.x.categories, bin);
  }
});

test("a palette's names keep their letter case apart, and its likely mistakes are pointed out", async () => {
  const sceneWith = (palette) =>
    particleScene({ x: [0, 1, 2], y: [0, 1, 2], kind: ['AA', 'Aa', 'large'] }, { color: 'kind', palette });
  const scene = await sceneWith('AA=red,Aa=lime,LARGE=blue,elsewhere=grey');
  assert.deepEqual([dataOf(scene).coloring.colors, scene.warnings], [[[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1]], []]); // prettier-ignore
  assert.match((await sceneWith('larg=red')).warnings.join(), /Did you mean large/);
  assert.match((await sceneWith('red,blue')).warnings.join(), /2 colours for 3 categories/);
});

test('large type leaves an axis two ticks and keeps those of a colour bar apart; a key of bubbles stays within the data', async () => {
  const data = { a: [2459000.1, 2459000.9], b: [-3.9, 3.9], n: [2700, 6300] };
  const texts = await textsOf(
    data,
    { x: 'a', y: 'b', color: 'b', area: 'n', radius: '6px', axes: true, legend: true, fontSize: 20 },
    480,
  );
  assert.ok(texts.filter(({ text }) => text.startsWith('2459000')).length >= 2);
  const bar = texts.filter(({ text, x }) => /^−?\d$/.test(text) && x > 240).sort((a, b) => a.y - b.y);
  assert.ok(bar.length >= 2 && bar.slice(1).every(({ y }, i) => y - bar[i].y >= 20));
  assert.deepEqual(
    texts.flatMap(({ text }) => (/^\d{3,4}$/.test(text) ? [text] : [])),
    ['6000', '5000', '3000'],
  );
});

test('automatic smoothing of a slender x and y is that of the same data stretched', async () => {
  const [x, y] = [7, 13].map((step) => Array.from({ length: 97 }, (_, i) => ((i * step) % 97) / 96));
  const gridOf = async (factor) => {
    const scene = await particleScene(
      { x, y: y.map((value) => value * factor) },
      { smoothing: 'auto', view: [0, 0, 1, factor], aspect: 'stretch' },
    );
    return (await rendererOn(undefined).grid(scene, { width: 16 })).values;
  };
  const square = await gridOf(1);
  const slender = await gridOf(2 ** 20);
  assert.ok(square.every((value, i) => value > 0 && Math.abs(slender[i] / value - 1) < 1e-4));
});

test('--view takes dates', () => {
  const { render, path } = workspace();
  writeFileSync(path('a.csv'), 'day,n\n2020-06-01,1\n2022-06-01,2\n');
  const { stdout, stderr } = render('-i a.csv -r cpu -s 32 --view 2020-01-01,0,2021-01-01T00:00,3 -o a.png');
  assert.match(stdout + stderr, /view +15778\d{5},0,16094\d{5},3/);
});

test("a bubble's area follows its column", async () => {
  const scene = await particleScene(
    { x: [1, 3], y: [1, 1], n: [50, 200] },
    { area: 'n', radius: '30px', color: 'black', alpha: 1, view: [0, 0, 4, 2] },
  );
  const { pixels } = await drawImage(undefined, scene, { width: 200, height: 100 });
  const ink = [0, 0];
  for (let i = 0; i < 20_000; i++) ink[Number(i % 200 >= 100)] += 1 - pixels[4 * i] / 255;
  assert.deepEqual(
    ink.map((area) => Math.round(Math.sqrt(area / Math.PI))),
    [15, 30],
  );
});

test("a PDF and an SVG have their size, one picture and users' text, for independent readers", () => {
  const { path, render, shell } = workspace();
  writeFileSync(path('a.csv'), CSV);
  for (const type of ['pdf', 'svg', 'png']) {
    const run = render(
      `-i a.csv --x dose --y effect --x-scale log --color kind --area size --axes --legend --names --print-size 6x4in --dpi 150 --out a.${type}`,
    );
    assert.equal(run.status, 0, run.stderr);
  }
  assert.match(shell('pdfinfo a.pdf').stdout, /432 x 288 pts/);
  assert.match(shell('pdffonts a.pdf').stdout, /DejaVuSans.* yes yes yes/);
  assert.equal(shell('pdfimages -list a.pdf').stdout.match(/^ +1 +\d+ image /gm).length, 1);
  assert.ok(shell('pdftotext -raw a.pdf -').stdout.includes(ODD));
  assert.doesNotMatch(readFileSync(path('a.svg'), 'utf8'), /<script/);
  const run = shell(
    'pdftoppm -r 150 -png -singlefile a.pdf pdf && rsvg-convert -d 150 -p 150 a.svg -o svg.png && rsvg-convert -f pdf a.svg | pdftotext -raw - -',
  );
  assert.ok(run.stdout.includes('<script>&"x"'), run.stderr);
  const [ours, ...theirs] = ['a', 'pdf', 'svg'].map((name) => decode(readFileSync(path(`${name}.png`))));
  for (const picture of theirs) {
    const drawn = ours.pixels.filter((level) => level < 128).length;
    assert.ok(ours.pixels.filter((level, i) => Math.abs(level - picture.pixels[i]) > 200).length < drawn / 8);
  }
});

test("the manual's notebook command turns an Arrow stream into a PNG", () => {
  const [, words] = /run\(\["render", (.*?)\]/s.exec(readFileSync('docs/figures.md', 'utf8'));
  const input = tableToIPC(tableFromArrays({ x: Float64Array.of(0, 1), y: Float64Array.of(0, 1) }), 'stream');
  const { path, shell, picture } = workspace();
  writeFileSync(path('in'), input);
  shell(
    `render ${words.replace(/["\s]|, \*flags/g, '').replaceAll(',', ' ')} --aggregate count --grid g.npy < in > a.png`,
  );
  assert.equal(picture('a.png').width, 1024);
  assert.match(readFileSync(path('g.npy')).toString('latin1', 0, 128), /'<f8'.*\(1024, 1024,\)/);
});

test('each title replaces the name of its own column, and brings its axes or its legend', () => {
  const { render, path } = workspace();
  writeFileSync(path('a.csv'), 'first,second,third\n1,2,0.5\n3,5,7.5\n');
  const textsWith = (flags) => {
    render(`-i a.csv --x first --y second --color third -r cpu -s 300 -o a.svg ${flags}`);
    return [...readFileSync(path('a.svg'), 'utf8').matchAll(/>([A-Za-z]+)<\/text>/g)].map(([, text]) => text).sort();
  };
  assert.deepEqual(textsWith('--x-title Across'), ['Across', 'second']);
  assert.deepEqual(textsWith('--y-title Upward'), ['Upward', 'first']);
  assert.deepEqual(textsWith('--color-title Shade'), ['Shade']);
});
