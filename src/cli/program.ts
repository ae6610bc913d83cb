/** The commands. Each one's code is imported only when it runs. */
import { Command, type HelpContext } from 'commander';
import { packageVersion } from '../core/package.js';
import { POOL } from '../core/parallel.js';
import { protectInputs } from '../formats/guards.js';
import { startThreadsFor } from '../formats/large.js';
import { preloadDriver } from '../gpu/preload.js';
import {
  COMMAND_FLAGS,
  type BenchFlags,
  type DiffFlags,
  type InspectFlags,
  type MergeFlags,
  type NeighborFlags,
  type PhotonFlags,
  type PickFlags,
  type RenderFlags,
  type ViewerFlags,
} from './commands.js';
import type { ExitStatus } from './exit.js';
import { addFlags, flagsOf } from './flags.js';

const SUMMARY = `Turns particles, tables and volumes into pictures and movies on the GPU, with no display.

Examples:
  render --scene snowflakes --frames 60 --check     60 frames in out/, each proved
  render diff approved/ out/ --html review.html     exit with 1 if any has changed
  render bench                                      time this machine

  render -i protein.pdb --shadows -o protein.png
  render -i dump.lammpstrj --color type --style solid -o movie.mp4
  render -i dump.lammpstrj --where 'z < 20' --start -1 -o last.png
  render -i cells.parquet --x umap1 --y umap2 --color cluster --legend -o map.pdf
  render -i trips.parquet --aggregate count --axes --legend -o counts.png
  render -i cells.parquet --color cluster --facet sample --save-scene cells.json -o cells.png
  render -i a.pdb --layer --layer -i map.mrc --alpha 0.3 -o both.png

  render view -i FILE                  turn, zoom and restyle it in a browser
  render inspect FILE                  say how a file is understood
  render pick -i FILE --at X,Y         say which rows made a pixel
  render isosurface -i SCAN --mesh a.stl
  render neighbors -i FILE -k 8 -o neighbors.npy
  render photons -i detector.json --events events.csv
  render merge | scenes | doctor

Exit status: 0 done, 1 a difference was found, 2 bad usage or input, 3 the GPU or the system failed.
`;

/** A terminal gets only the summary, which fits a screen. */
class Program extends Command {
  override helpInformation(context?: HelpContext): string {
    const isTerminal = (context?.error ? process.stderr : process.stdout).isTTY;
    return `${SUMMARY}\n${isTerminal ? 'For every flag: render --help | less, or render COMMAND --help\n' : super.helpInformation(context)}`;
  }
}

/** A check of this many frames keeps every core busy for longer than their threads take to start and end. */
const LONG_CHECK_FRAMES = 16;

/** Starts threads for large inputs or a long check, so that they load their code while the main thread loads the command's. */
function startThreads(flags: RenderFlags): void {
  if (flags.check && (flags.frames ?? 1) >= LONG_CHECK_FRAMES) POOL.startAll();
  startThreadsFor([flags, ...(flags.layers ?? [])].flatMap(({ input = [] }) => input));
}

export function buildProgram(finish: (status: ExitStatus) => void): Command {
  const program = new Program('render')
    .usage('--scene <name> [options]\n       render --input <files...> [options]\n       render <command> [options]')
    .version(packageVersion())
    .enablePositionalOptions()
    .helpCommand(true)
    .exitOverride()
    .argument('[scene]')
    // The benchmark reads back and rewrites its own files.
    .hook('preAction', (_, command) => {
      if (command.name() !== 'bench') protectInputs();
    });
  addFlags(program, COMMAND_FLAGS.render).action(async (scene: string | undefined) => {
    const flags = flagsOf(program) as RenderFlags;
    if (scene === undefined && Object.keys(flags).length === 0) program.help({ error: true });
    const commands = program.commands.map((command) => command.name());
    startThreads(flags);
    preloadDriver(flags);
    finish(await (await import('./render.js')).render(scene, flags, commands));
  });

  const command = (name: keyof typeof COMMAND_FLAGS, description: string, ...examples: string[]) =>
    addFlags(program.command(name).description(description), COMMAND_FLAGS[name]).addHelpText(
      'after',
      examples.length > 0 ? `\nExamples:${examples.map((example) => `\n  render ${name} ${example}`).join('')}` : '',
    );

  command(
    'view',
    'turn, zoom, play and restyle a picture in a browser',
    '--input dump.lammpstrj --style solid',
    '--input head.nii.gz --port 8080 --no-open',
  ).action(async (_, subcommand: Command) => {
    const flags = flagsOf(subcommand) as ViewerFlags;
    startThreads(flags);
    finish(await (await import('./view.js')).view(flags));
  });

  command(
    'pick',
    'say which rows made a pixel, nearest first',
    '--input points.parquet --color cluster --at 512,300',
  ).action(async (_, subcommand: Command) => {
    const flags = flagsOf(subcommand) as PickFlags;
    startThreads(flags);
    finish(await (await import('./pick.js')).pick(flags));
  });

  command(
    'isosurface',
    "mesh a volume's isosurface, and draw frames that orbit it",
    '--input head.nii.gz --iso 200 --mesh skull.glb --frames 60',
    '--input organs.nrrd --labels all --smooth 20 --simplify 0.2 --mesh organs.glb',
  ).action(async (_, subcommand: Command) => {
    const flags = flagsOf(subcommand) as RenderFlags;
    preloadDriver(flags);
    finish(await (await import('./render.js')).isosurface(flags));
  });

  command(
    'photons',
    'follow photons through an optical scene, and count where they end',
    '--scene prism --photons 8e6',
    '--input tank.json --precision 0.1% --channels channels.csv --html',
  ).action(async (flags: PhotonFlags) => {
    preloadDriver(flags);
    finish(await (await import('./photons.js')).photons(flags));
  });

  command(
    'neighbors',
    "write each point's nearest others, as row numbers from 0, nearest first",
    '--input points.npy --k 8 --out neighbors.npy',
    '--input dump.lammpstrj --periodic --within 3.5 --out near.npy --distances apart.npy',
  ).action(async (_, subcommand: Command) => {
    const flags = flagsOf(subcommand) as NeighborFlags;
    preloadDriver(flags);
    finish(await (await import('./neighbors.js')).neighbors(flags));
  });

  command('inspect', 'say how a particle file or a volume is understood')
    .argument('[files...]')
    .action(async (named: string[], _, subcommand: Command) => {
      const flags = flagsOf(subcommand) as InspectFlags;
      const files = [...named, ...(flags.input ?? [])];
      if (files.length === 0) subcommand.error("error: missing required argument 'files'");
      finish(await (await import('./inspect.js')).inspect(files, flags));
    });

  command(
    'diff',
    'compare two pictures or movies, or two folders of them',
    'approved/ out/ --html review.html --junit pixels.xml',
    'approved/ out/ --update',
  )
    .argument('<expected>')
    .argument('<actual>')
    .action(async (expected: string, actual: string, flags: DiffFlags) =>
      finish(await (await import('./diff.js')).diffCommand(expected, actual, flags)),
    );

  command('merge', "join the reports and tallies of a run's shards")
    .argument('<folders or reports...>')
    .action(async (paths: string[], flags: MergeFlags) =>
      finish(await (await import('./merge.js')).merge(paths, flags)),
    );

  command(
    'bench',
    'time scenes and file output, after checking their pictures',
    '--json before.json',
    'scene.json --baseline before.json --max-slowdown 10% --summary times.md',
  )
    .argument(
      '[names...]',
      'scene files, WGSL files, built-in scenes and benchmarks, or the groups circles, solids, aggregates, files, commands, large, systems, cpu, scaling and all',
    )
    .action(async (names: string[], flags: BenchFlags) =>
      finish(await (await import('./bench.js')).bench(names, flags)),
    );

  command('scenes', 'list the built-in scenes').action(async (flags: { json?: boolean }) =>
    finish((await import('./scenes.js')).scenes(flags)),
  );

  command('doctor', 'list adapters, check each one, and say how to get a driver').action(
    async (flags: { json?: boolean }) => finish(await (await import('./doctor.js')).doctor(flags)),
  );

  return program;
}
