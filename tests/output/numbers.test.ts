// The numbers that reports, summaries and movies state.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { courseTotal } from '../../src/cli/summary.js';
import { mergeReports } from '../../src/output/merge.js';
import { StageLog } from '../../src/output/report.js';
import { workspace } from '../support/cli.js';

test("a stage's times give their median, 95th percentile and total", () => {
  const log = new StageLog();
  for (let ms = 100; ms >= 0; ms--) log.add({ shade: ms });
  assert.deepEqual(log.summarize(), { shade: { median: 50, p95: 95, total: 5050 } });
});

test("the course's total is the mean time to animate and draw a frame", () => {
  const stages = { animate: { total: 2 }, shade: { total: 8 }, write: { total: 500 } };
  assert.equal(courseTotal({ frames: 4, timing: { total: 900, stages } }), 'Total: 2.5000 ms');
});

test('a merged check fails if any shard failed', async () => {
  const { path } = workspace();
  cpSync('fixtures/release-2/frames', path('frames'), { recursive: true });
  const second = path('frames/report.2-of-2.json');
  writeFileSync(second, readFileSync(second, 'utf8').replace(/"passed": ?true/, '"passed": false'));
  assert.equal((await mergeReports([path('frames')])).check.passed, false);
});

test("a merged report has every shard's analyses, with each frame once and in order", async () => {
  const { path, json } = workspace();
  cpSync('fixtures/release-2/frames', path('frames'), { recursive: true });
  assert.equal((await mergeReports([path('frames')])).analyses, undefined);
  const rows = (...frames) => frames.map((frame) => ({ frame, counts: { FCC: 100 + frame } }));
  const shards = [{ structure: rows(0, 1, 10) }, { structure: rows(0, 2, 3), cluster: rows(2) }];
  shards.forEach((analyses, i) => {
    const name = `frames/report.${i + 1}-of-2.json`;
    writeFileSync(path(name), JSON.stringify({ ...json(name), analyses }));
  });
  const { analyses } = await mergeReports([path('frames')]);
  assert.deepEqual(analyses, { structure: rows(0, 1, 2, 3, 10), cluster: rows(2) });
});

test('a player that follows the tags of an MP4 shows its colours', () => {
  const { path, render, shell } = workspace();
  writeFileSync(path('a.csv'), 'x,y\n0,0\n');
  assert.equal(render('-i a.csv --background #20c040 --view 5,5,6,6 -s 32 -r cpu -o a.mp4').status, 0);
  shell('ffmpeg -i a.mp4 -vf scale=in_color_matrix=bt709:flags=accurate_rnd -f rawvideo -pix_fmt rgb24 a.rgb');
  const shown = readFileSync(path('a.rgb'));
  [0x20, 0xc0, 0x40].forEach((level, channel) => assert.ok(Math.abs(shown[channel] - level) <= 3, `${shown[channel]}`));
});
