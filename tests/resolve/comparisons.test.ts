// Panels and layers are there to be compared, so a size, a colour or a frame means one thing in all of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { createScene } from '../../src/index.js';
import { settleLayout } from '../../src/render/settle.js';
import { warningsOf } from '../../src/resolve/choices.js';
import { settledDescription } from '../../src/resolve/settled.js';
import { look, SIZE } from '../support/figures.js';
import { groFile, peptide } from '../support/structures.js';
import { fileOf, lammpsFrame } from '../support/tables.js';

const TWO_GROUPS = { x: [0, 1, 0, 1], y: [0, 1, 0, 1], group: ['a', 'a', 'b', 'b'], amount: [1, 4, 16, 64] };

test('bubbles, opacities and arrows have one scale in all facets', async () => {
  const input = TWO_GROUPS;
  const bubbles = await look({ input, facet: 'group', area: 'amount', radius: '32px', alpha: 1, color: 'black', view: [-2, -2, 3, 3] }); // prettier-ignore
  const beside = (panel, pixels) => bubbles.at(panel, 1 + pixels / bubbles.layout.views[panel].scale[0], 1)[0];
  assert.deepEqual([beside(0, 6), beside(0, 10), beside(1, 30), beside(1, 34)], [0, 255, 0, 255]);

  const faint = await look({ input, facet: 'group', alpha: 'amount', radius: '6px', color: 'black' });
  assert.deepEqual([faint.at(0, 1, 1)[0], faint.at(1, 1, 1)[0]], [Math.round(255 * (1 - 4 / 64)), 0]);

  const { keys } = await look({ input, facet: 'group', vectors: 'amount,y' });
  const alone = await look({ input, where: 'group == "b"', vectors: 'amount,y' });
  assert.equal(keys.vectorScale, alone.keys.vectorScale);
});

test('a frame has the same value of its column in every facet', async () => {
  const random = new Random(3);
  const years = [2000, 2001, 2002, 2003, 2004, 2005];
  for (let turn = 0; turn < 4; turn++) {
    const rows = ['a', 'b'].flatMap((group, i) =>
      years
        .filter((year) => year === years[3 * i] || random.unit() < 0.5)
        .map((year) => ({ x: year, y: 0, year, group })),
    );
    const scene = await createScene({ input: rows, facet: 'group', frameBy: 'year' });
    const present = years.filter((year) => rows.some((row) => row.year === year));
    assert.equal(scene.frameCount, present.length);
    for (const [frame, year] of present.entries()) {
      for (const { options, layers } of scene.panels) {
        const { time, count, x } = await layers[0].layer.factsAt({ frame, last: 0 }, ['x']);
        const isThere = rows.some((row) => row.year === year && row.group === options.title);
        assert.deepEqual([time, count, x], [`${year}`, Number(isThere), isThere ? year : undefined]);
      }
    }
  }
});

test('two colour bars with one title say which layer each is for', async () => {
  const titles = async (layers, more = {}) =>
    (await look({ input: TWO_GROUPS, aggregate: 'count', legend: true, layers, ...more })).texts.filter((text) =>
      text.startsWith('count'),
    );
  const blue = { colormap: 'blues' };
  const red = { colormap: 'reds', where: 'x > 0' };
  assert.deepEqual(await titles([blue]), ['count']);
  assert.deepEqual(await titles([blue, red]), ['count', 'count, x > 0']);
  assert.deepEqual(await titles([blue, red], { facet: 'group' }), ['count', 'count, x > 0']);
  assert.deepEqual(await titles([blue, { colormap: 'reds' }]), ['count, layer 1', 'count, layer 2']);
});

test('the legend names each layer of one input by what sets it apart, and each has a colour of its own', async () => {
  const input = { ...TWO_GROUPS, other: [1, 0, 1, 0] };
  const last = async (layers, count) => (await look({ input, legend: true, layers })).texts.slice(-count);
  assert.deepEqual(await last([{}, { where: 'amount > 4' }], 2), ['particles', 'amount > 4']);
  assert.deepEqual(await last([{}, { radius: '9px' }], 2), ['particles, layer 1', 'particles, layer 2']);
  const faceted = await last([{ color: 'grey' }, { facet: 'group', where: 'x > 0' }], 2);
  assert.deepEqual(faceted, ['particles', 'x > 0']);

  const { texts, keys } = await look({ input, axes: true, legend: true, layers: [{ y: 'y' }, { y: 'other' }] });
  assert.ok(texts.includes('y, other') && texts.includes('other'));
  assert.notEqual(keys.layers[0].color, keys.layers[1].color);
});

test('a title stands once above the facets, and a count is of them all', async () => {
  const { texts } = await look({ input: TWO_GROUPS, facet: 'group', title: 'All {of} them' });
  assert.deepEqual(texts.sort(), ['All {of} them', 'a', 'b']);
  assert.ok((await look({ input: TWO_GROUPS, facet: 'group', label: 'n={count}' })).texts.includes('n=4'));
  assert.ok((await look({ input: TWO_GROUPS, facetColor: 'x,amount', label: 'n={count}' })).texts.includes('n=4'));
});

test('a sweep over the frames of a run is the same in a part of it', async () => {
  const keyframes = [{ frame: 0, zoom: 1 }, { frame: -1, zoom: 3 }]; // prettier-ignore
  const description = { input: { x: [0, 1, 2, 3, 4], y: [0, 1, 2, 3, 4] }, frameBy: 'x', keyframes, label: '{zoom}' };
  assert.deepEqual((await look({ ...description, start: 2, frames: 1 }, 2)).texts, (await look(description, 2)).texts);
});

test('a protein is still a cartoon in facets of its files', async () => {
  const input = [20, 24].map((residues) => groFile([peptide(residues, -57, -47)]));
  for (const keys of [
    { input, facet: 'file' },
    { input: input[0], facet: 'none' },
  ])
    assert.equal((await look({ ...keys, quality: 'draft' })).keys.style, 'cartoon');
});

test('a scale bar is turned into the unit that is asked for, where the unit of the data is known', async () => {
  /** Returns the bar's unit, and how many of the data's units one of those is. */
  async function bar(input, keys) {
    const { texts, marks, layout } = await look({ input, scaleBar: true, ...keys });
    const [length, unit] = texts.at(-1).split(' ');
    const { width } = marks.findLast((mark) => mark.width);
    return [unit, Number((width / layout.views[0].scale[0] / length).toPrecision(1))];
  }
  const positions = [0, 50];
  assert.deepEqual(await bar({ x_mm: positions, y_mm: positions }, {}), ['mm', 1]);
  assert.deepEqual(await bar({ x_mm: positions, y_mm: positions }, { unit: 'cm' }), ['cm', 10]);
  assert.deepEqual(await bar({ x: positions, y: positions }, { unit: 'cm' }), ['cm', 1]);
  const map = { lon: positions, lat: [-75, 75] };
  assert.deepEqual(await bar(map, { yScale: 'mercator' }), ['km', 0.009]);
  assert.deepEqual(await bar(map, { unit: 'nmi' }), ['nmi', 0.02]);
});

test('a few categories never look alike, however they are lettered or numbered', async () => {
  const random = new Random(8);
  const levels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  const pairs = Array.from({ length: 40 }, () =>
    [random.draw() % 10, 10 + (random.draw() % 90_000)].map((n) => `n${n}`),
  );
  for (const kind of [['F', 'M'], ...pairs]) {
    const scene = await createScene({ input: { x: [0, 1], y: [0, 1], kind }, color: 'kind' });
    const [a, b] = Object.values(settledDescription(scene, await settleLayout(undefined, scene, SIZE)).palette).map(
      levels,
    );
    assert.ok(Math.hypot(...a.map((level, i) => level - b[i])) > 60, kind.join());
  }
});

test('a track is not drawn across the map where it crosses the date line', async () => {
  const { at } = await look({ input: { lon: [170, 179, -179, -170], lat: [0, 0, 0, 0] }, style: 'lines', axes: true, view: [-180, -60, 180, 60] }); // prettier-ignore
  assert.deepEqual([at(0, 0, 0)[0] === 255, at(0, 175, 0)[0] === 255], [true, false]);
});

test('a line is joined in falling order whether or not its file is sorted', async () => {
  for (const x of [
    [0, 1, 2],
    [1, 2, 0],
  ]) {
    const description = { input: { x, y: [0, 0, 0] }, style: 'lines', sort: 'x:desc', color: 'x', colormap: 'black,red', radius: '4px' }; // prettier-ignore
    // A segment has the colour of the row that it starts from.
    assert.equal((await look({ ...description, axes: true })).at(0, 1.5, 0)[0], 255, x.join());
  }
});

test('sums are on a linear scale if any facet has a negative one', async () => {
  const input = { ...TWO_GROUPS, amount: [5, 500, -5, -500] };
  const { keys } = await look({ input, facet: 'group', aggregate: 'sum:amount' });
  assert.notEqual(keys.colorScale, 'log');
  assert.deepEqual(keys.colorRange, [-500, 500]);
  await assert.rejects(look({ input, facetColor: 'x,amount', aggregate: 'count' }), /takes no colours from a column/);
});

test("another file's numbers stand at their categories, and its columns along their axes", async () => {
  const stages = fileOf('all.csv', 'stage,value\n1,0\n2a,0\n2b,0\n3a,0\n4,0\n');
  const layers = [{ input: stages }, { input: fileOf('some.csv', 'stage,value\n1,1\n4,1\n'), color: 'black' }];
  const { at } = await look({ x: 'stage', y: 'value', radius: '4px', layers });
  assert.deepEqual(
    [0, 1, 3, 4].map((place) => at(0, place, 1)[0]),
    [0, 255, 255, 0],
  );

  const swapped = [{ input: { height: [1, 2], weight: [7, 8] } }, { input: { weight: [8, 7], height: [1, 2] } }];
  const { keys } = await look({ layers: swapped });
  assert.deepEqual([keys.x, keys.y], ['height', 'weight']);
});

test("frames of categories follow the calendar, or the user's order", async () => {
  const input = { x: [0, 1, 2], y: [0, 1, 2], month: ['Mar', 'Jan', 'Feb'] };
  const labels = (order) =>
    Promise.all(
      [0, 1, 2].map(async (frame) => (await look({ input, frameBy: 'month', order, label: '{time}' }, frame)).texts[0]),
    );
  assert.deepEqual(await labels(), ['Jan', 'Feb', 'Mar']);
  assert.deepEqual(await labels('Feb,Mar'), ['Feb', 'Mar', 'Jan']);
});

test('a frame with a whole curve shows only that one, and one with a row for each name shows their paths', async () => {
  const curves = { x: [0, 2, 0, 2], y: [0, 0, 1, 1], t: [0, 0, 1, 1] };
  const isDrawn = async (keys, places) => {
    const { at } = await look({ style: 'lines', frameBy: 't', radius: '2px', color: 'black', axes: true, ...keys }, 1);
    return places.map(([x, y]) => at(0, x, y)[0] === 0);
  };
  const places = [[1, 1], [1, 0], [1, 0.5], [0, 0.5]]; // prettier-ignore
  for (const keys of [{ input: curves }, { input: { ...curves, series: ['a', 'a', 'a', 'a'] } }])
    assert.deepEqual(await isDrawn(keys, places), [true, false, false, false]);
  for (const id of [
    [1, 2, 1, 2],
    ['p', 'q', 'p', 'q'],
  ])
    // prettier-ignore
    assert.deepEqual(await isDrawn({ input: { ...curves, id } }, places), [false, false, false, true]);
});

test('a label gives the step of each trajectory where they differ', async () => {
  const frameAt = (step) => lammpsFrame('id x y z', ['1 1 1 1']).replace('TIMESTEP\n0', `TIMESTEP\n${step}`);
  const input = [100, 300].map((step) => fileOf(`dt${step}.dump`, frameAt(0) + frameAt(step)));
  const labelAt = async (frame) => (await look({ input, facet: 'file', label: 'step {step}' }, frame)).texts.at(-1);
  assert.deepEqual([await labelAt(0), await labelAt(1)], ['step 0', 'step 100 | step 300']);
});

test("a facet's title has every digit of its number, and rows in no facet are warned of once", async () => {
  const input = { x: [0, 1, 2], y: [0, 1, 2], patient: [123456792, 123456808, NaN] };
  const { texts, scene, layout } = await look({ input, facet: 'patient' });
  assert.deepEqual(texts, ['patient = 123456792', 'patient = 123456808']);
  assert.deepEqual(warningsOf(scene, layout), ['rows with no patient were left out']);
});

test('layers keep the columns that names or the user chose, and facets of files keep one order of frames', async () => {
  const guessed = { a: [1, 2], b: [3, 4] };
  const named = await look({ layers: [{ input: guessed }, { input: { ...guessed, x: [5, 6], y: [7, 8] } }] });
  assert.deepEqual(
    named.keys.layers.map(({ x }) => x),
    ['a', 'x'],
  );
  const beside = { input: { x: ['p', 'q'], lon: [0, 1], lat: [0, 1] }, x: 'lon', y: 'lat' };
  const { scene } = await look({ layers: [{ input: { x: [0.5, 1.5], y: [0, 1] } }, beside] });
  assert.equal(scene.panels[0].layers[0].layer.rulers[0].categories, undefined);

  const input = [
    fileOf('out.csv', 'x,y,m\n0,0,Jan\n1,1,Feb\n'),
    fileOf('out.csv', 'x,y,m\n0,0,Feb\n1,1,Jan\n2,2,Jan\n'),
  ];
  const { texts } = await look({ input, facet: 'file', frameBy: 'm', label: '{time}: {count}' });
  assert.equal(texts.at(-1), 'Jan: 3');
});
