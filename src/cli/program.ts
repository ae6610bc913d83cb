/** The commands and their flags. Each command's code is imported only when it runs. */
import { Command, Option } from 'commander';
import { packageVersion } from '../core/package.js';
import type { BenchFlags } from './bench.js';
import type { DiffFlags } from './diff.js';
import type { DrawFlags } from './draw.js';
import type { ExitStatus } from './exit.js';
import * as value from './values.js';

const EXAMPLES = `
Examples:
  render --scene snowflakes --frames 60            60 PNG frames and report.json in out/
  render --scene rand1M --size 3840x2160 --out a.png
  render --scene fireworks --frames 10 --check     prove each pixel against the CPU reference
  render diff approved/ out/ --out differences/

Exit status: 0 done, 1 a difference was found, 2 bad usage or input, 3 the GPU or the system failed.`;

function addDrawingFlags(program: Command): void {
  program
    .optionsGroup('Drawing:')
    .option('--scene <name>', 'a built-in scene; `render scenes` lists them')
    .option('--frames <n>', 'how many frames (default: 1)', value.wholeNumber(1))
    .option('--start <k>', 'the first frame (default: 0)', value.wholeNumber(0))
    .option('-s, --size <n|WxH>', 'pixels (default: 1024)', value.size)
    .option('-S, --seed <s>', "the seed of the scene's random numbers (default: 0)", value.wholeNumber(0))
    .option('-r, --renderer <name>', 'auto, gpu (even a software driver) or cpu (default: auto)', value.rendererName)
    .option('-c, --check', 'prove every frame against the CPU reference; implies gpu')
    .optionsGroup('Output:')
    .option('-o, --out <path>', 'a folder, or NAME.png (default: out/)')
    .option('--compression <level>', 'fast, or best for smaller PNG files (default: fast)', value.oneOf('fast', 'best'))
    .option('--report <file>', 'where the JSON report goes (default: report.json in the folder)')
    .option('-q, --quiet', 'no progress, notices or timing table')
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
    .usage('--scene <name> [options]\n       render <command> [options]')
    .version(packageVersion())
    .enablePositionalOptions()
    .helpCommand(true)
    .exitOverride()
    .addHelpText('after', EXAMPLES)
    .argument('[scene]');
  addDrawingFlags(program);
  program.action(async (scene: string | undefined, flags: DrawFlags) => {
    if (scene === undefined && Object.keys(flags).length === 0) program.help({ error: true });
    const commands = program.commands.map((command) => command.name());
    finish(await (await import('./draw.js')).draw(scene, flags, commands));
  });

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
        .implies({ perceptual: true })
        .conflicts('tolerance'),
    )
    .option('-o, --out <dir>', 'write expected, actual and difference pictures here')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExample:\n  render diff approved/ out/ --tolerance 1 --out differences/')
    .action(async (expected: string, actual: string, flags: DiffFlags) => {
      finish(await (await import('./diff.js')).diffCommand(expected, actual, flags));
    });

  program
    .command('bench')
    .description('time scenes and file output, after checking their pictures')
    .argument('[names...]', 'lines, scenes, or the groups circles, files, scaling and all')
    .option('--peers', 'also time the CPU reference, pngjs and, if installed, Skia')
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
