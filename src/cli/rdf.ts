/** `render neighbors --rdf`: writes the radial distribution function over a trajectory's frames. */
import { RadialDistribution } from '../compute/analyses/rdf.js';
import { inputError } from '../core/errors.js';
import { counted, shortNumber } from '../core/words.js';
import { selectFrames, type Trajectory } from '../data/trajectory.js';
import { requireWritableFile } from '../formats/guards.js';
import { TableWriter } from '../formats/tables/write.js';
import { referenceBackend, type Backend } from '../gpu/backend.js';
import { readPositions } from '../scene/particles/positions.js';
import { openTrajectory } from '../scene/rows/open.js';
import type { NeighborFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { periodicCell } from './periodic-cell.js';
import { notice, print } from './text.js';

/** Says why there is no periodic cell, and which flag would give one. */
function whyNoCell({ name, schema }: Trajectory, hasCell: boolean, { box, periodic }: NeighborFlags): string {
  if (hasCell && !box) {
    if (periodic === false) return `--no-periodic leaves that of ${name} open`;
    if (periodic === undefined && schema.isCrystal) return `the crystal's cell in ${name} counts only with --periodic`;
  }
  return `${name} has none: --box gives one`;
}

export async function writeRdf(path: string, flags: NeighborFlags, open: () => Promise<Backend>): Promise<ExitStatus> {
  const { within, box, start = 0, stride = 1 } = flags;
  if (!within) throw inputError('--rdf needs --within, the greatest distance');
  const trajectory = await openTrajectory(flags.input, { ...flags, backend: open });
  requireWritableFile(path);
  const { first, count } = selectFrames(trajectory.name, await trajectory.length(), start, stride);
  const frames = Math.min(count, flags.frames ?? count);

  async function measure(backend: Backend): Promise<RadialDistribution> {
    let distribution: RadialDistribution | undefined;
    for (let frame = 0; frame < frames; frame++) {
      const { positions, cell: stated } = await readPositions(trajectory, { ...flags, start: first + frame * stride });
      // A flat run has a z of 0, and a cell that is open that way.
      const isFlat = !box && stated?.isPeriodic[2] === false && positions.at(2)?.every((z) => z === positions[2][0]);
      const points = isFlat ? positions.slice(0, 2) : positions;
      const cell = periodicCell(trajectory, stated, points.length, flags);
      if (!cell?.isPeriodic.slice(0, points.length).every(Boolean))
        throw inputError(
          `--rdf needs a cell that is periodic along every axis, and ${whyNoCell(trajectory, stated !== undefined, flags)}`,
        );
      distribution ??= new RadialDistribution(within ?? 0, points.length);
      await distribution.add(backend, points, cell);
    }
    return distribution as RadialDistribution;
  }

  const found = await measure(await open());
  const rows = found.rows();
  const writer = await TableWriter.open(path, { r: 'f8', g: 'f8', neighbors: 'f8' });
  await writer.append(rows.length, (row) => rows[row]);
  await writer.finish();
  for (const warning of trajectory.warnings) notice(`warning: ${warning}`);
  const [peak, height] = rows.reduce((best, row) => (row[1] > best[1] ? row : best));
  if (!flags.quiet)
    print(
      `g(r) over ${counted(frames, 'frame')}, highest at ${shortNumber(peak)} with ${shortNumber(height)} → ${path}`,
    );
  if (!flags.check) return EXIT.done;
  const expected = (await measure(referenceBackend())).pairs;
  const wrong = expected.findIndex((pairs, bin) => pairs !== found.pairs[bin]);
  print(
    wrong < 0
      ? "check passed: every bin, against the CPU's search"
      : `check FAILED: bin ${wrong} has ${found.pairs[wrong]} pairs, and the CPU finds ${expected[wrong]}`,
  );
  return wrong < 0 ? EXIT.done : EXIT.different;
}
