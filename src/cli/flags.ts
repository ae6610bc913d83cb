/** Groups of flags that several commands take. */
import { Option, type Command } from 'commander';
import * as value from './values.js';

export const PARTICLE_GROUP = 'Particles, with --input:';

export function addRendererFlags(command: Command): Command {
  return command
    .option('-r, --renderer <name>', 'auto, gpu (even a software driver) or cpu (default: auto)', value.rendererName)
    .option('--adapter <name|n>', 'one of several GPUs, by its number or part of its name in `render doctor`')
    .option('-c, --check', 'prove the result against the CPU reference; implies gpu');
}

export function addFrameFlags(command: Command): Command {
  command
    .optionsGroup('Frames:')
    .option('--frames <n>', 'how many frames (default: 1 of a scene, or all of an input)', value.wholeNumber(1))
    .option('--start <k>', 'the first frame (default: 0)', value.wholeNumber(0))
    .option('-s, --size <n|WxH>', 'pixels (default: 1024)', value.size)
    .option('-S, --seed <s>', 'the seed of any random numbers (default: 0)', value.wholeNumber(0));
  return addRendererFlags(command)
    .optionsGroup('Output:')
    .option('-o, --out <path>', 'a folder, or NAME.png, .apng, .mp4, .webm or .gif (default: out/)')
    .option('--fps <n>', "a movie's frames per second (default: 30)", value.numberIn(0.01, 240))
    .option('--html [file]', 'also write one page with the frames, timing and any failed checks')
    .option('--compression <level>', 'fast, or best for smaller PNG files (default: fast)', value.oneOf('fast', 'best'))
    .option('--report <file>', 'where the JSON report goes (default: report.json in the folder)')
    .option('--resume', "keep the folder's frames from an interrupted run, and draw the rest")
    .option(
      '--shard <i/n>',
      'do only the Ith of N equal parts, from 1; `render merge` joins their reports',
      value.shard,
    )
    .option('-q, --quiet', 'no progress, notices or timing table');
}

export function addColumnFlags(command: Command): Command {
  return command
    .option('--x <column>', 'the column for x (default: x, else a likely pair of columns)')
    .option('--y <column>', 'the column for y')
    .option('--z <column>', 'the column for z, or none to keep the data flat')
    .option('--decimal <mark>', 'point or comma, where a table leaves it in doubt', value.oneOf('point', 'comma'));
}

export function addCameraFlags(command: Command): Command {
  return command
    .option('--camera <view>', 'xy, xz, yz, or AZIMUTH,ELEVATION in degrees (default: 30,20)', value.camera)
    .option('--up <axis>', 'the axis that points up: x, y or z (default: z)', value.oneOf('x', 'y', 'z'));
}

export function addParticleFlags(command: Command): Command {
  addColumnFlags(command.optionsGroup(PARTICLE_GROUP))
    .option('--radius <size>', 'pixels such as 2px, data units such as 0.1, or a column in data units')
    .option('--radius-scale <size>', 'what 1 in the radius column stands for, such as 0.5 or 0.5px')
    .option('--color <what>', 'a CSS colour, a column, three columns such as r,g,b, or density')
    .option('--colormap <name>', 'viridis, magma, turbo, RdBu and so on; NAME_r reverses it')
    .option('--color-scale <kind>', 'linear, log or category', value.oneOf('linear', 'log', 'category'))
    .option('--color-range <low,high>', "the values at the colour map's ends", value.numbers('LOW,HIGH'))
    .option('--alpha <opacity>', 'from 0 to 1, or a column')
    .option('--sort <column>', 'draw least first; COLUMN:desc for greatest first; none for file order')
    .addOption(new Option('--shuffle', 'draw in a random order, set by --seed').conflicts('sort'))
    .option('--view <x0,y0,x1,y1>', 'what to show, in data units (default: everything)', value.numbers('X0,Y0,X1,Y1'))
    .option('--aspect <kind>', 'equal, or stretch each axis to fill the picture', value.oneOf('equal', 'stretch'));
  return addCameraFlags(command)
    .option('--orbit [frames]', 'turn the camera once over the run, or once in so many frames', value.wholeNumber(1))
    .option('--shading <kind>', 'flat, sphere or snow', value.oneOf('flat', 'sphere', 'snow'))
    .option('--background <color>', 'a CSS colour, or transparent (default: white)')
    .option('--no-antialias', 'hard edges')
    .option('--legend', 'add a legend or a colour bar')
    .option('--axes', 'add axes with ticks')
    .option('--label [text]', 'add a label, in which {frame}, {step} and {time} are filled in')
    .option('--step <file.wgsl>', 'animate the particles with your own WGSL');
}

export function addVolumeFlags(command: Command): Command {
  return command
    .option('--dims <XxYxZ>', "a raw file's samples along each axis, x running fastest", value.numbers('X,Y,Z'))
    .option('--type <name>', "a raw file's type, such as uint8, int16 or float32")
    .option(
      '--endian <order>',
      "a raw file's byte order: little or big (default: little)",
      value.oneOf('little', 'big'),
    )
    .option('--spacing <x,y,z>', "the distances between samples, in place of the file's own", value.numbers('X,Y,Z'));
}
