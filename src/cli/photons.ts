import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { disagreements } from '../compute/photons/agreement.js';
import { geometryOf } from '../compute/photons/geometry.js';
import { builtInOpticalScene, readOpticalScene, type OpticalScene } from '../compute/photons/optical-scene.js';
import { photonPaths } from '../compute/photons/paths.js';
import { resultsOf, type PhotonResults } from '../compute/photons/results.js';
import { sequenceOf } from '../compute/photons/sequence.js';
import {
  countPhotons,
  plannedPhotons,
  precisionOf,
  simulatePhotons,
  transportOn,
} from '../compute/photons/simulate.js';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { counted, figure } from '../core/words.js';
import { fingerprint } from '../formats/file-version.js';
import { inputVersions } from '../formats/guards.js';
import { tableType } from '../formats/tables/write.js';
import type { Backend } from '../gpu/backend.js';
import type { Gpu } from '../gpu/device.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import { pickOptions } from '../options/option.js';
import { PHOTON_OPTIONS } from '../options/photons.js';
import { PICTURE_OPTIONS, withPrintSize } from '../options/scene.js';
import { chooseDestination } from '../output/destination.js';
import { describeEfficiency, openHits, photonSections, writeChannels, writePaths } from '../output/photons.js';
import type { Report } from '../output/report.js';
import { runScene, runWithoutFrames, type Extras } from '../output/run.js';
import { shardPath } from '../output/shard.js';
import { rendererOn } from '../render/renderer.js';
import { opticsPicture } from '../resolve/optics-picture.js';
import { HITS_LOOK, photonPicture, RecordCollector } from '../resolve/photon-picture.js';
import { chooseLook } from '../scene/circles/look.js';
import type { PhotonFlags } from './commands.js';
import { narrated, runOptionsOf, printOutcome } from './draw.js';
import type { ExitStatus } from './exit.js';
import { eventOutputs, inWholeEvents, photonShare } from './photon-events.js';
import { Progress } from './progress.js';
import { withRenderer } from './renderer.js';
import { outcomeTable } from './summary.js';
import { notice, print } from './text.js';

const MOST_CHECKED = 200_000;

function loadScene({ input, scene }: PhotonFlags): Promise<OpticalScene> {
  if (input !== undefined) return readOpticalScene(input);
  if (scene !== undefined) return builtInOpticalScene(scene);
  throw inputError('say what to light, such as --scene prism or --input detector.json');
}

function contentDigest({ world: { corners, channels }, tables }: OpticalScene): string {
  return [corners, channels, tables.map(({ checksum }) => checksum).join()]
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex');
}

async function check(
  renderer: Backend,
  scene: OpticalScene,
  results: PhotonResults,
  { seed, weights }: PhotonFlags,
): Promise<NonNullable<Report['check']>> {
  const photons = Math.min(results.emitted, MOST_CHECKED);
  const run = (backend: Backend) => simulatePhotons(backend, scene, { photons, seed, weights });
  // A table's first rows are no fair sample of it, so both renderers take those same rows.
  const problems = disagreements(
    scene.tables.length > 0 ? await run(renderer) : results,
    await run(rendererOn(undefined)),
  );
  return { passed: problems.length === 0, maxError: 0, tolerance: 0, failures: [], statistical: { photons, problems } };
}

/** Loads what a picture of hits needs, while this thread would only wait for the scene's tree. */
async function warmUpHits(gpu: Gpu, size: Size): Promise<void> {
  const [{ warmUp }, { font }] = await Promise.all([
    import('../render/particles/warm-up.js'),
    import('../scene/overlay/typeface.js'),
  ]);
  const compiling = warmUp(gpu, { look: chooseLook(HITS_LOOK), hasDepth: true, hasKeys: false, isTraced: false }, size);
  // The font blocks this thread, so the driver gets its work first.
  await Promise.all([compiling, setImmediate().then(font)]);
}

export async function photons(given: PhotonFlags): Promise<ExitStatus> {
  const flags = withPrintSize(given);
  const side = FRAME_OPTIONS.width.default;
  const { start = 0, stride = 1, frames = 1, size = { width: side, height: side }, precision, quiet, shard } = flags;
  if (start < 0) throw inputError('these frames have no last one to count back from: give --start from 0 up');
  const orbit = start + frames * stride;
  const tables = [flags.hits, flags.channels, flags.events, flags.distributions, flags.pathTable];
  const runOptions = { ...runOptionsOf(flags), ...size, start, stride, frames, tables, check: false };
  if (shard && precision !== undefined) throw inputError('shards cannot share a --precision: give --photons');
  if (shard && flags.picture && flags.picture !== 'none')
    throw inputError('a shard has only some of the photons, so it draws no picture');
  if (flags.check && flags.renderer === 'cpu')
    throw inputError('the CPU follows photons by the reference itself, so --check needs a GPU or a software driver');
  if (flags.paths === undefined && (flags.pathColor ?? flags.pathTable) !== undefined)
    throw inputError('--path-color and --path-table are for --paths N');
  const kind = shard ? 'none' : (flags.picture ?? (flags.paths === undefined ? undefined : 'scene'));
  for (const path of [flags.hits, flags.channels, flags.events, flags.pathTable])
    if (path !== undefined) tableType(path);
  const scene = await loadScene(flags);
  if (flags.lightMap !== undefined) return (await import('./light-map.js')).writeLightMap(flags.lightMap, scene, flags);
  if (flags.mapSize ?? flags.mapBox) throw inputError('--map-size and --map-box are for --light-map');
  chooseDestination(runOptions, size, frames);
  if (
    ((flags.hits ?? flags.channels ?? flags.events) !== undefined || kind === 'hits') &&
    scene.world.channelCount === 0
  )
    throw inputError('hits and channels need a solid that has a channel');

  const sequence = await sequenceOf(scene, flags);
  const planned = plannedPhotons(sequence, flags);
  const wantsEvents = (flags.events ?? flags.distributions ?? flags.observed) !== undefined && precision === undefined;
  const share = photonShare(sequence, wantsEvents ? inWholeEvents(sequence, planned) : planned, shard);
  const events = await eventOutputs(scene, sequence, flags);
  const hasOrigins = sequence.hasEvents || events !== undefined || scene.world.scene.sources.length > 1;

  return withRenderer(flags, async (open) => {
    // Workers build a large scene's tree while the device opens.
    if (flags.renderer !== 'cpu') void geometryOf(scene.world);
    const { warnings } = scene;
    const renderer = await open();
    const hits =
      flags.hits === undefined
        ? undefined
        : await openHits(shardPath(flags.hits, shard), scene.world.epochs ? 'f8' : 'f4', hasOrigins);
    // An unweighted run's own records make its picture.
    const collector =
      kind === 'none' || kind === 'scene' || flags.weights ? undefined : new RecordCollector(scene, kind);
    const [transport] = await Promise.all([
      transportOn(renderer, scene),
      renderer.gpu && collector?.keep === 'hits' && warmUpHits(renderer.gpu, size),
    ]);
    const progress = quiet ? undefined : new Progress(share.count, 'photons');
    const began = performance.now();
    const options: Parameters<typeof countPhotons>[2] = {
      ...flags,
      first: share.first,
      photons: share.count,
      sequence,
      eventCount: shard ? undefined : flags.eventCount,
      onEvent: events && ((event) => events.onEvent(event)),
      keep: collector?.keep,
      onRecords: hits && ((records) => hits.append(records)),
      onProgress: (done, expected) => progress?.reach(done, expected),
    };
    const counts = await countPhotons(transport, scene, options, collector).finally(() => {
      progress?.end();
      transport.dispose();
    });
    const ms = performance.now() - began;
    const results = resultsOf(counts);
    const count = Math.min(flags.paths ?? 0, results.emitted);
    const paths =
      count > 0
        ? await photonPaths(renderer, scene, { paths: count, seed: flags.seed, weights: flags.weights })
        : undefined;
    const saveResults = async (): Promise<undefined> => {
      if (paths && flags.pathTable !== undefined) await writePaths(flags.pathTable, paths);
      await hits?.finish();
      await events?.finish();
      if (flags.channels !== undefined) await writeChannels(shardPath(flags.channels, shard), results);
    };

    const where = renderer.kind === 'cpu' ? 'the CPU' : renderer.adapter.name;
    if (!quiet)
      print(
        `${scene.name}: ${counted(results.emitted, 'photon')} among ${counted(scene.triangles, 'triangle')} in ${figure(ms)} ms on ${where}`,
      );
    print(describeEfficiency(results));
    if (!quiet) print(outcomeTable(results));
    const isShort = precision !== undefined && !(precisionOf(results) <= precision);
    const extras: Extras = {
      input: fingerprint(inputVersions()),
      saveResults,
      sections: photonSections(results),
      times: { transport: ms },
      identity: [
        scene.name,
        pickOptions(PHOTON_OPTIONS, flags),
        flags.check,
        scene.world.scene,
        shard && contentDigest(scene),
        ...(shard ? [] : [renderer.adapter.name]),
      ],
      results: {
        seed: flags.seed ?? 0,
        choices: undefined,
        photons: results,
        counts,
        likelihoods: events?.likelihoods(),
        warnings: [
          ...warnings,
          ...(results.outcomes.stepLimit > results.emitted / 1000
            ? [
                `${counted(results.outcomes.stepLimit, 'photon')} were still going after ${counted(scene.world.maxSteps, 'step')}: they are trapped, or the scene needs a higher maxSteps`,
              ]
            : []),
          ...(isShort ? [`the precision was not reached in ${counted(results.emitted, 'photon')}`] : []),
        ],
        ...(flags.check && { check: await check(renderer, scene, results, flags) }),
      },
    };

    const legend = Math.min(size.width, size.height) >= 256;
    const { size: sizeOption, printSize, dpi } = PICTURE_OPTIONS;
    const paper = pickOptions({ size: sizeOption, printSize, dpi }, flags);
    const pictureOf = () => {
      if (kind === 'none') return undefined;
      if (kind === 'scene')
        return opticsPicture(scene, { results, paths, color: flags.pathColor, frames: orbit }, { ...paper, legend });
      if (collector) return collector.scene(orbit, legend, paper);
      return photonPicture(renderer, scene, { kind, seed: flags.seed, photons: results.emitted, frames: orbit });
    };
    const picture = await pictureOf();
    if (picture && flags.check && !quiet)
      notice('--check compares the counts and histograms. The picture is an estimate, and has no check.');
    if (!picture && kind !== 'none' && !quiet)
      notice('No photon ended on a surface or a channel, so there is no picture.');
    const outcome = await narrated(flags, (listener) => {
      const all = { ...extras, ...listener, onChoices: undefined };
      return picture
        ? runScene(open, picture, runOptions, all)
        : runWithoutFrames(renderer, scene.name, runOptions, all);
    });
    return printOutcome(outcome, flags);
  });
}
