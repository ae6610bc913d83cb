// `render diff` never says "identical" of what it did not compare.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { workspace } from '../support/cli.js';

const CLIP = '--size 32 --frames 3 -r cpu -q';

test("Flurry's movies and figures repeat byte for byte, on any number of cores, and any change in one is a difference", () => {
  const { render, shell, path } = workspace();
  writeFileSync(path('a.csv'), 'x,y,kind\n1,2,a\n3,5,b\n');
  const files = ['a.mp4', 'a.webm', 'a.gif', 'a.apng', 'a.pdf', 'a.svg'];
  const argsFor = (file, isChanged) =>
    /pdf|svg/.test(file)
      ? `-i a.csv --color kind --legend --axes -s 200 -r cpu -q --alpha ${isChanged ? 0.5 : 1}`
      : `--scene ${isChanged ? 'hypnosis' : 'fireworks'} --size 160 --frames 12 -r cpu -q`;
  for (const file of files) {
    render(`${argsFor(file)} -o approved/${file}`);
    shell(`${process.platform === 'linux' ? 'taskset -c 0' : ''} bash -c 'render ${argsFor(file)} -o same/${file}'`);
    render(`${argsFor(file, true)} -o changed/${file}`);
    assert.ok(readFileSync(path('approved', file)).equals(readFileSync(path('same', file))), file);
  }
  assert.equal(render('diff approved same --tolerance 1').stdout, '6 pictures compared: identical\n');
  for (const flags of ['', ' --tolerance 1', ' --perceptual'])
    assert.match(render(`diff approved changed${flags}`).stdout, /6 failed/);
  assert.equal(render('diff approved/a.mp4 changed/a.mp4').status, 1);
  for (const file of files) rmSync(path('same', file));
  const { status, stdout } = render('diff approved same');
  assert.deepEqual([status, stdout.match(/missing from same/g).length], [1, 6]);
});

test('an APNG is compared frame by frame, with its timing', () => {
  const { render, shell, path } = workspace();
  render(`--scene fireworks ${CLIP} -o a.apng`);
  const problemWith = (args, flags = '') => {
    render(`${args} -o b.apng`);
    return JSON.parse(render(`diff a.apng b.apng --json${flags}`).stdout).frames[0].problem;
  };
  assert.equal(problemWith(`--scene fireworks ${CLIP} --compression best`), undefined);
  assert.match(
    problemWith(`--scene fireworks ${CLIP} --stride 9`, ' --tolerance 1 -o d'),
    /^in frame 1, .*2 frames differ in all/,
  );
  assert.ok(readFileSync(path('d/b.difference.png')).length > 0);
  assert.match(problemWith(`--scene fireworks ${CLIP} --fps 10`), /frame 0 lasts 100 ms, and 33.33 ms is expected/);
  assert.match(
    problemWith(`--scene fireworks ${CLIP.replace('3 ', '2 ')}`),
    /an animation of 3 frames, actual an animation of 2/,
  );
  // ffmpeg writes only the part of each frame that has changed.
  shell('ffmpeg -loglevel error -i a.apng -plays 0 -f apng c.png');
  assert.equal(render('diff a.apng c.png').status, 0);
});

test('too little pixel data is damage, and 16 bits are compared in full', () => {
  const { render, path, picture } = workspace();
  cpSync('fixtures/cases/checks', path(), { recursive: true });
  const short = render('diff png-short-pixel-data/expected png-short-pixel-data/actual');
  assert.equal(short.status, 2);
  assert.match(short.stderr, /a\.png.*damaged or cut short/);
  const deep = render('diff png-16-bit/expected png-16-bit/actual -o d');
  assert.equal(deep.status, 1);
  assert.match(deep.stdout, /204 pixels differ.* off by 100 of 65535/);
  assert.deepEqual([...picture('d/a.difference.png').pixels.subarray(0, 4)], [255, 0, 0, 255]);
  assert.equal(render('diff png-16-bit/expected png-16-bit/actual --tolerance 1').status, 0);
  for (const [name, level] of [['a', 30000], ['b', 30001]]) writeFileSync(path(`${name}.ppm`), `P3 1 1 65535 0 0 ${level}\n`); // prettier-ignore
  assert.match(render('diff a.ppm b.ppm').stdout, /off by 1 of 65535/);
});

for (const [name, again] of Object.entries({
  'fewer frames': '--scene fireworks --frames 1 --stride 2',
  'its report elsewhere': '--scene fireworks --frames 2 --report elsewhere.json',
  'a later start': '--scene fireworks --start 1 --frames 2',
  'other settings that draw the same': '--scene fireworks --frames 1 --seed 1',
})) {
  test(`a folder fails if a second run, with ${name}, has left frames of the first`, () => {
    const { render, path } = workspace();
    const draw = (args, out) => render(`${args} -s 16 -r cpu -q -o ${out}`);
    for (const out of ['approved', 'new']) draw('--scene fireworks --frames 3', `${out}/clip`);
    assert.match(draw(again, 'new/clip').stderr, /also holds/);
    const { status, stdout } = render('diff approved new');
    assert.equal(status, 1);
    assert.match(stdout, /new\/clip holds the frames of two runs/);
    assert.doesNotMatch(stdout, /identical/);
    assert.equal(render('diff new approved').status, 0, 'approved pictures may be of several runs');
    draw('--scene fireworks --frames 3', 'new/clip');
    assert.equal(render('diff approved new').status, 0);
    cpSync(path('approved/clip/frame_0001.png'), path('new/clip/frame_0001.png'));
    assert.equal(render('diff approved new').status, 0);
  });
}

test('frames of two runs are known by their stamps alone, and the shards of one run are one', () => {
  const { render, path } = workspace();
  render(`--scene fireworks ${CLIP} -o approved`);
  for (const shard of ['1/2', '2/2']) render(`--scene fireworks ${CLIP} -o new --shard ${shard}`);
  assert.equal(render('diff approved new').status, 0);
  render(`--scene fireworks ${CLIP} --seed 1 -o other`);
  rmSync(path('other/report.json'));
  cpSync(path('approved/frame_0002.png'), path('other/frame_0002.png'));
  assert.match(render('diff approved other').stdout, /two runs, with 1 frame of the other from frame_0002.png on/);
});

test('files that are not pictures are said to be left out', () => {
  const { render, path } = workspace();
  for (const out of ['a', 'b']) render(`--scene rgb -s 8 -r cpu --html -o ${out}`);
  assert.equal(render('diff a b').stderr, '');
  writeFileSync(path('b/mesh.stl'), '');
  assert.match(render('diff a b').stderr, /leaves out 1 file such as mesh.stl/);
});
