import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileScene, particleScene } from '../../src/index.js';
import { ticksOf } from '../../src/scene/overlay/ticks.js';
import { fitText } from '../../src/scene/overlay/typeface.js';
import { fileOf, lammpsFrame } from '../support/tables.js';

const SIZE = { width: 256, height: 256 };

test('dates are ticked at round times, with no more digits than they need', () => {
  for (const [from, to, title, texts] of [
    ['1999-06-01', '2004-02-01', 't', ['2000', '2001', '2002', '2003', '2004']],
    ['2023-11-20', '2024-03-10', 't', ['2023-12', '2024-01', '2024-02', '2024-03']],
    ['2024-03-05T08:50Z', '2024-03-05T12:10Z', 't (2024-03-05)', ['09:00', '10:00', '11:00', '12:00']],
    ['2024-03-05T22:10Z', '2024-03-06T01:50Z', 't', ['2024-03-05 23:00', '2024-03-06 00:00', '2024-03-06 01:00']],
  ]) {
    const found = ticksOf({ title: 't', scale: 'date' }, Date.parse(from) / 1000, Date.parse(to) / 1000, 6);
    assert.deepEqual([found.title, found.ticks.map(({ text }) => text)], [title, texts]);
  }
  assert.equal(ticksOf({ title: 't', scale: 'date' }, 0, 4 * 3600, 6).ticks[1].fraction, 0.25);
});

test('long names keep the ends that tell them apart', () => {
  assert.match(fitText('treatment with a very long name, batch A', 10, 90), /^treat.*….* A$/);
  assert.equal(fitText('short', 10, 90), 'short');
});

test('letters that the font lacks are pointed out', async () => {
  const warningsOf = async (group) =>
    (await particleScene({ x: [1], y: [2], group: [group] }, { color: 'group', legend: true })).warnings;
  assert.deepEqual(await warningsOf('Москва µ'), []);
  assert.match((await warningsOf('東京')).join(), /lacks some letters of "東京"/);
});

test('named colours are used as they are, unless they are only words', async () => {
  const colorOf = async (team) =>
    (await particleScene({ x: [1, 2], y: [1, 2], team }, { color: 'team' })).choices(SIZE).color;
  assert.equal(await colorOf(['red', 'Green']), 'team, as 2 CSS colours');
  for (const words of [
    ['bad', 'fade'],
    ['white', 'black'],
  ])
    assert.equal(await colorOf(words), 'team, as 2 categories');
});

test('grains take half their diameter, and a diameter that is asked for is unscaled', async () => {
  const path = fileOf('a.dump', lammpsFrame('id x y z diameter', ['1 1 1 1 2', '2 5 5 5 4']));
  assert.equal((await fileScene(path)).choices(SIZE).radius, 'diameter × 0.5');
  assert.equal((await fileScene(path, { radius: 'diameter' })).choices(SIZE).radius, 'diameter × 1');
});
