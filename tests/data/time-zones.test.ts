// A column's zone says how its instants are written, and changes none of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Table, TimestampMillisecond, vectorFromArray } from 'apache-arrow';
import { formatDate, parseDate } from '../../src/core/dates.js';
import { Random } from '../../src/core/random.js';
import { createScene } from '../../src/index.js';
import { figureOf } from '../../src/render/overlay/patches.js';
import { axisTicks } from '../../src/scene/overlay/ticks.js';
import { column, secondsAt } from '../support/cases.js';
import { layoutOf } from '../support/pictures.js';

const NEW_YORK = 'America/New_York';
const HOUR = 3600;

test("a zone's clock changes when its law says, and an hour that comes twice is told apart", () => {
  const texts = (times) => times.map((time) => formatDate(secondsAt(time), NEW_YORK));
  assert.deepEqual(texts(['2024-03-10T06:59', '2024-03-10T07:00']), ['2024-03-10 01:59', '2024-03-10 03:00']);
  assert.deepEqual(texts(['2024-11-03T05:30', '2024-11-03T06:30']), ['2024-11-03 01:30', '2024-11-03 01:30-05:00']);
  assert.equal(formatDate(secondsAt('2024-06-30T18:30'), '+05:30'), '2024-07-01');
  assert.throws(() => formatDate(0, 'Mars/Olympus'), /time zone Mars\/Olympus is not known/);
});

test('every instant is read back from its text', () => {
  const random = new Random(4);
  for (const zone of [NEW_YORK, 'Australia/Lord_Howe', 'Europe/London', '-03:00']) {
    for (const change of ['2024-03-10', '2024-03-31', '2024-04-06', '2024-10-05', '2024-10-27', '2024-11-03']) {
      for (let turn = 0; turn < 40; turn++) {
        const instant = secondsAt(`${change}T00:00`) + 900 * (random.draw() % 96);
        assert.equal(parseDate(formatDate(instant, zone), zone), instant, `${instant} in ${zone}`);
      }
    }
  }
});

test('conditions and differences are those of the instants', async () => {
  const instants = Array.from({ length: 8 }, (_, i) => secondsAt('2024-11-03T02:00') + i * HOUR);
  const inZone = (zone, later) =>
    vectorFromArray(
      instants.map((instant) => 1000 * (instant + later)),
      new TimestampMillisecond(zone),
    );
  const table = new Table({ start: inZone(NEW_YORK, 0), end: inZone('Europe/London', HOUR) });
  const kept = (where) => column(table, 'start', { where });
  assert.deepEqual(await kept('end - start == 3600'), instants);
  assert.deepEqual(await kept('start < "2024-11-03T00:00-04:00"'), instants.slice(0, 2));
  assert.deepEqual(await kept('start < "2024-11-03 02:00"'), instants.slice(0, 5));
});

test("ticks are round on the zone's clock, and stand at their instants", async () => {
  const start = secondsAt('2024-11-03T04:00');
  const { ticks, title } = axisTicks({ title: 't', scale: 'date', zone: NEW_YORK }, start, start + 10 * HOUR, 5);
  const hours = ticks.map(({ text, fraction }) => `${text} ${Math.round(10 * fraction)}`);
  assert.deepEqual(
    [title, ...hours],
    ['t (2024-11-03, America/New_York)', '00:00 0', '03:00 4', '06:00 7', '09:00 10'],
  );

  const scene = await createScene({ input: 'fixtures/cases/tables/local-time.parquet', axes: true });
  const { marks } = await figureOf(await layoutOf(scene, { width: 600, height: 400 }), 0);
  const times = marks.flatMap(({ text }) => (/^\d\d:00$/.test(text) ? text : []));
  assert.deepEqual([times[0], times.at(-1)], ['06:00', '18:00']);
});
