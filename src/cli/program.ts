/** The commands and their flags. Each command's code is imported only when it runs. */
import { Command, Option } from 'commander';
import { packageVersion } from '../core/package.js';
import { protectInputs } from '../formats/guards.js';
import type { BenchFlags } from './bench.js';
import type { CircleFlags } from './circles.js';
import type { DiffFlags } from './diff.js';
import type { ExitStatus } from './exit.js';
import {
  addCameraFlags,
  addColumnFlags,
  addFrameFlags,
  addParticleFlags,
  addRendererFlags,
  addVolumeFlags,
  PARTICLE_GROUP,
} from './flags.js';
import type { InspectFlags } from './inspect.js';
import type { IsosurfaceFlags } from './isosurface.js';
import type { MergeFlags } from './merge.js';
import type { NeighborFlags } from './neighbors.js';
import type { PhotonFlags } from './photons.js';
import * as value from './values.js';

const EXAMPLES = `
Examples:
  render --scene snowflakes --frames 60            60 PNG frames and report.json in out/
  render --scene rand1M --size 3840x2160 --out a.png
  render --scene fireworks --frames 10 --check     prove each pixel against the CPU reference
  render --input dump.lammpstrj --color type --out movie.mp4
  render --input points.parquet --x umap1 --y umap2 --color cluster --legend --out map.png
  render diff approved/ out/ --out differences/

Exit status: 0 done, 1 a difference was found, 2 bad usage or input, 3 the GPU or the system failed.`;

function addDrawingFlags(program: Command): void {
  program
    .optionsGroup('What to draw:')
    .option('--scene <name>', 'a built-in scene, which `render scenes` lists, or your own FILE.wgsl')
    .option('--count <n>', 'particles in a WGSL scene (default: 10000)', value.wholeNumber(1))
    .option('-i, --input <files...>', 'particles: CSV, Parquet, Arrow, .npy, PLY, XYZ, LAMMPS or .par; - is stdin');
  addParticleFlags(addFrameFlags(program))
    .optionsGroup("For the CS149 course's scripts, which name the scene as an argument:")
    .addOption(
      new Option('-b, --bench <start:end>', 'frames from START up to END')
        .argParser(value.frameRange)
        .conflicts(['start', 'frames']),
    )
    .addOption(new Option('-f, --file <prefix>', 'write PREFIX_0000.ppm and so on').conflicts('out'));
}

export function buildProgram(finish: (status: ExitStatus) => void): Command {
  const program = new Command('render')
    .description('Draws ordered translucent circles on the GPU, with no display.')
    .usage('--scene <name> [options]\n       render --input <files...> [options]\n       render <command> [options]')
    .version(packageVersion())
    .enablePositionalOptions()
    .helpCommand(true)
    .exitOverride()
    .addHelpText('after', EXAMPLES)
    .argument('[scene]')
    // The benchmark reads back and rewrites its own files.
    .hook('preAction', (_, command) => {
      if (command.name() !== 'bench') protectInputs();
    });
  addDrawingFlags(program);
  program.action(async (scene: string | undefined, flags: CircleFlags) => {
    const typed = program.options.filter((option) => program.getOptionValueSource(option.attributeName()) === 'cli');
    if (scene === undefined && typed.length === 0) program.help({ error: true });
    const usage = {
      commands: program.commands.map((command) => command.name()),
      particleFlags: typed.filter((option) => option.helpGroupHeading === PARTICLE_GROUP).map(({ long = '' }) => long),
    };
    finish(await (await import('./circles.js')).drawCircles(scene, flags, usage));
  });

  const isosurface = program
    .command('isosurface')
    .description("mesh a volume's isosurface, and draw frames that orbit it")
    .option('-i, --input <file>', 'NRRD, NIfTI, .npy, or raw samples')
    .addOption(new Option('--scene <name>', 'a built-in volume: sphere, gyroid or metaballs').conflicts('input'))
    .addOption(
      new Option('--resolution <n>', "a built-in volume's samples a side (default: 256)")
        .argParser(value.wholeNumber(2, 1290))
        .conflicts('input'),
    )
    .option(
      '--iso <v|a:b>',
      'the isovalue, or a sweep across the frames (default: from the histogram)',
      value.isovalues,
    )
    .option('--cap', "close the surface at the volume's border")
    .option('--mesh <file>', "write the first frame's mesh as .ply, .stl, .obj or .glb");
  addCameraFlags(addVolumeFlags(isosurface))
    .option('--no-orbit', 'keep the camera still')
    .option('--color <color>', "the surface's CSS colour")
    .option('--background <color>', 'a CSS colour, or transparent (default: white)');
  addFrameFlags(isosurface)
    .addHelpText('after', '\nExample:\n  render isosurface --input head.nii.gz --iso 200 --mesh skull.glb --frames 60')
    .action(async (flags: IsosurfaceFlags) => finish(await (await import('./isosurface.js')).isosurface(flags)));

  const photons = program
    .command('photons')
    .description('follow photons through an optical scene, and count where they end')
    .option('-i, --input <file.json>', 'a scene file')
    .addOption(new Option('--scene <name>', 'prism, caustic, integrating-sphere or detector').conflicts('input'))
    .option('-n, --photons <n>', 'how many, such as 1e8 (default: 1e6); with --precision, the most', value.count(1e12))
    .option(
      '--precision <p>',
      'go on until the efficiency is known to this part of itself, such as 0.1%',
      value.fraction,
    )
    .option('--weights', 'turn absorption into weight')
    .option('--hits <file>', 'write every hit as .csv or .npy')
    .option('--channels <file>', "write each channel's hits, earliest time and charge as .csv or .npy")
    .option('--picture <kind>', "map, hits or none (default: the scene's choice)", value.oneOf('map', 'hits', 'none'));
  addFrameFlags(photons)
    .addHelpText(
      'after',
      '\nExamples:\n  render photons --scene prism --photons 8e6\n  render photons --input tank.json --precision 0.1% --channels channels.csv --html',
    )
    .action(async (flags: PhotonFlags) => finish(await (await import('./photons.js')).photons(flags)));

  const neighbors = program
    .command('neighbors')
    .description("write each point's nearest others, as row numbers from 0, nearest first")
    .requiredOption('-i, --input <file>', 'points, in any format that --input takes')
    .requiredOption('-k, --k <k>', 'how many neighbours, up to 64', value.wholeNumber(1, 64))
    .requiredOption('-o, --out <file>', 'NAME.csv or NAME.npy');
  addRendererFlags(addColumnFlags(neighbors))
    .option('-q, --quiet', 'no summary')
    .addHelpText('after', '\nExample:\n  render neighbors --input points.npy --k 8 --out neighbors.npy')
    .action(async (flags: NeighborFlags) => finish(await (await import('./neighbors.js')).neighbors(flags)));

  addVolumeFlags(addColumnFlags(program.command('inspect')))
    .description('say how a particle file or a volume is understood')
    .argument('<files...>')
    .option('--volume', 'take a small .npy array of three axes for a volume')
    .option('--json', 'print the result as JSON')
    .action(async (files: string[], flags: InspectFlags) =>
      finish(await (await import('./inspect.js')).inspect(files, flags)),
    );

  program
    .command('diff')
    .description('compare two pictures (PNG or PPM), or two folders of them')
    .argument('<expected>')
    .argument('<actual>')
    .option(
      '--tolerance <levels>',
      'the largest channel difference that passes (default: 0)',
      value.wholeNumber(0, 255),
    )
    .addOption(new Option('--perceptual', 'pass differences that are hard to see').conflicts('tolerance'))
    .addOption(
      new Option('--threshold <t>', 'for --perceptual, from 0 (strict) to 1 (default: 0.1)')
        .argParser(value.numberIn(0, 1))
        .conflicts('tolerance'),
    )
    .option('-o, --out <dir>', 'write expected, actual and difference pictures here')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExample:\n  render diff approved/ out/ --tolerance 1 --out differences/')
    .action(async (expected: string, actual: string, flags: DiffFlags) => {
      finish(await (await import('./diff.js')).diffCommand(expected, actual, flags));
    });

  program
    .command('merge')
    .description("join the reports and tallies of a run's shards")
    .argument('<folders or reports...>')
    .option('-o, --out <path>', 'a folder or NAME.json (default: report.json beside the first)')
    .option('--channels <file>', "write each channel's sums as .csv or .npy")
    .action(async (paths: string[], flags: MergeFlags) =>
      finish(await (await import('./merge.js')).merge(paths, flags)),
    );

  program
    .command('bench')
    .description('time scenes and file output, after checking their pictures')
    .argument('[names...]', 'lines, scenes, or the groups circles, files, particles, systems, scaling and all')
    .option('--peers', 'also time the CPU reference, pngjs and, if installed, Skia and Python packages')
    .option('--adapter <name|n>', 'one of several GPUs')
    .option('--json <file>', 'write the results as JSON')
    .option('--baseline <file>', 'exit 1 if a line is slower than in this earlier JSON, beyond the noise')
    .addHelpText(
      'after',
      '\nExamples:\n  render bench --json before.json\n  render bench rand1M files --baseline before.json',
    )
    .action(async (names: string[], flags: BenchFlags) =>
      finish(await (await import('./bench.js')).bench(names, flags)),
    );

  program
    .command('scenes')
    .description('list the built-in scenes')
    .option('--json', 'print the list as JSON')
    .action(async (flags: { json?: boolean }) => finish((await import('./scenes.js')).scenes(flags)));

  program
    .command('doctor')
    .description('list adapters, check each one, and say how to get a driver')
    .option('--json', 'print the findings as JSON')
    .action(async (flags: { json?: boolean }) => finish(await (await import('./doctor.js')).doctor(flags)));

  return program;
}
