/** `render photons`: follows photons through an optical scene, reports where they end, and draws a picture. */
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { disagreements } from '../compute/photons/agreement.js';
import { geometryOf } from '../compute/photons/geometry.js';
import { builtInOpticalScene, readOpticalScene, type OpticalScene } from '../compute/photons/optical-scene.js';
import { photonPaths, type PhotonPaths } from '../compute/photons/paths.js';
import { resultsOf, type Counted, type PhotonResults } from '../compute/photons/results.js';
import { sequenceOf, type Sequence } from '../compute/photons/sequence.js';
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
import { deviceName, type Report } from '../output/report.js';
import { runScene, runWithoutFrames, type Extras, type RunOptions } from '../output/run.js';
import { shardPath } from '../output/shard.js';
import { rendererOn, type Renderer } from '../render/renderer.js';
import { opticsPicture } from '../resolve/optics-picture.js';
import { HITS_LOOK, photonPicture, RecordCollector } from '../resolve/photon-picture.js';
import { chooseLook } from '../scene/circles/look.js';
import type { Scene } from '../scene/scene.js';
import type { PhotonFlags } from './commands.js';
import { narrated, runOptionsOf, printOutcome } from './draw.js';
import type { ExitStatus } from './exit.js';
import { eventOutputs, inWholeEvents, photonShare, type EventOutputs } from './photon-events.js';
import { Progress } from './progress.js';
import { withRenderer } from './renderer.js';
import { outcomeTable } from './summary.js';
import { notice, print } from './text.js';

/** The most photons that the CPU reference follows for --check. */
const MOST_CHECKED = 200_000;

/** The shortest side, in pixels, of a picture that gets a legend. */
const LEAST_SIDE_FOR_LEGEND = 256;

/** What the flags ask to be drawn. */
interface PicturePlan {
  /** The kind of picture, or undefined to leave that to the scene. */
  readonly kind: PhotonFlags['picture'];
  readonly size: Size;
  readonly frames: number;
  /** The number of frames in which the camera goes once around the scene. */
  readonly orbitFrames: number;
  readonly runOptions: RunOptions;
}

/** The photons that this process follows, and where their events go. */
interface PhotonPlan {
  readonly sequence: Sequence;
  readonly share: { readonly first: number; readonly count: number };
  readonly events: EventOutputs | undefined;
}

/** What following the photons gave. The files of `hits` and `events` are not finished yet. */
interface Simulation {
  readonly counts: Counted;
  readonly results: PhotonResults;
  readonly ms: number;
  readonly paths: PhotonPaths | undefined;
  /** The records that make the picture, if this run's records can. */
  readonly collector: RecordCollector | undefined;
  readonly hits: Awaited<ReturnType<typeof openHits>> | undefined;
  readonly events: EventOutputs | undefined;
}

/** Throws if the flags contradict each other, as far as that can be told without the scene. */
function requireSoundFlags(flags: PhotonFlags): void {
  const { start = 0, shard } = flags;
  if (start < 0) throw inputError('these frames have no last one to count back from: give --start from 0 up');
  if (shard && flags.precision !== undefined) throw inputError('shards cannot share a --precision: give --photons');
  if (shard && flags.picture && flags.picture !== 'none')
    throw inputError('a shard has only some of the photons, so it draws no picture');
  if (flags.check && flags.renderer === 'cpu')
    throw inputError('the CPU follows photons by the reference itself, so --check needs a GPU or a software driver');
  if (flags.paths === undefined && (flags.pathColor ?? flags.pathTable) !== undefined)
    throw inputError('--path-color and --path-table are for --paths N');
  for (const path of [flags.hits, flags.channels, flags.events, flags.pathTable])
    if (path !== undefined) tableType(path);
}

/** Throws if an output cannot be written, or needs channels that the scene lacks. */
function requireOutputs({ world }: OpticalScene, plan: PicturePlan, flags: PhotonFlags): void {
  chooseDestination(plan.runOptions, plan.size, plan.frames);
  const needsChannels = (flags.hits ?? flags.channels ?? flags.events) !== undefined || plan.kind === 'hits';
  if (needsChannels && world.channelCount === 0) throw inputError('hits and channels need a solid that has a channel');
}

function planPicture(flags: PhotonFlags): PicturePlan {
  const side = FRAME_OPTIONS.width.default;
  const { start = 0, stride = 1, frames = 1, size = { width: side, height: side } } = flags;
  const tables = [flags.hits, flags.channels, flags.events, flags.distributions, flags.pathTable];
  const usualKind = flags.paths === undefined ? undefined : 'scene';
  return {
    kind: flags.shard ? 'none' : (flags.picture ?? usualKind),
    size,
    frames,
    orbitFrames: start + frames * stride,
    runOptions: { ...runOptionsOf(flags), ...size, start, stride, frames, tables, check: false },
  };
}

async function planPhotons(scene: OpticalScene, flags: PhotonFlags): Promise<PhotonPlan> {
  const sequence = await sequenceOf(scene, flags);
  const planned = plannedPhotons(sequence, flags);
  const wantsEvents =
    (flags.events ?? flags.distributions ?? flags.observed) !== undefined && flags.precision === undefined;
  const share = photonShare(sequence, wantsEvents ? inWholeEvents(sequence, planned) : planned, flags.shard);
  return { sequence, share, events: await eventOutputs(scene, sequence, flags) };
}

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

/** Compares the results with those of the CPU reference, statistically. */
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

async function simulate(
  renderer: Backend,
  scene: OpticalScene,
  { sequence, share, events }: PhotonPlan,
  { kind, size }: PicturePlan,
  flags: PhotonFlags,
): Promise<Simulation> {
  const { shard, seed, weights } = flags;
  const hasOrigins = sequence.hasEvents || events !== undefined || scene.world.scene.sources.length > 1;
  const hits =
    flags.hits === undefined
      ? undefined
      : await openHits(shardPath(flags.hits, shard), scene.world.epochs ? 'f8' : 'f4', hasOrigins);
  // An unweighted run's own records make its picture.
  const collector = kind === 'none' || kind === 'scene' || weights ? undefined : new RecordCollector(scene, kind);
  const [transport] = await Promise.all([
    transportOn(renderer, scene),
    renderer.gpu && collector?.keep === 'hits' && warmUpHits(renderer.gpu, size),
  ]);

  const progress = flags.quiet ? undefined : new Progress(share.count, 'photons');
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
  const pathCount = Math.min(flags.paths ?? 0, results.emitted);
  const paths = pathCount > 0 ? await photonPaths(renderer, scene, { paths: pathCount, seed, weights }) : undefined;
  return { counts, results, ms, paths, collector, hits, events };
}

function printResults(
  renderer: Backend,
  scene: OpticalScene,
  { results, ms }: Simulation,
  { quiet }: PhotonFlags,
): void {
  const where = deviceName(renderer.kind, renderer.adapter);
  if (!quiet)
    print(
      `${scene.name}: ${counted(results.emitted, 'photon')} among ${counted(scene.triangles, 'triangle')} in ${figure(ms)} ms on ${where}`,
    );
  print(describeEfficiency(results));
  if (!quiet) print(outcomeTable(results));
}

/** Returns warnings of trapped photons, and of a precision that was not reached. */
function warningsOf(scene: OpticalScene, results: PhotonResults, { precision }: PhotonFlags): string[] {
  const warnings: string[] = [];
  const { stepLimit } = results.outcomes;
  if (stepLimit > results.emitted / 1000)
    warnings.push(
      `${counted(stepLimit, 'photon')} were still going after ${counted(scene.world.maxSteps, 'step')}: they are trapped, or the scene needs a higher maxSteps`,
    );
  const isPrecise = precision === undefined || precisionOf(results) <= precision;
  if (!isPrecise) warnings.push(`the precision was not reached in ${counted(results.emitted, 'photon')}`);
  return warnings;
}

async function saveTables({ results, paths, hits, events }: Simulation, flags: PhotonFlags): Promise<undefined> {
  if (paths && flags.pathTable !== undefined) await writePaths(flags.pathTable, paths);
  await hits?.finish();
  await events?.finish();
  if (flags.channels !== undefined) await writeChannels(shardPath(flags.channels, flags.shard), results);
}

/** Gathers what the photons add to the run's report, page and files. With --check, this runs the check. */
async function extrasOf(
  renderer: Backend,
  scene: OpticalScene,
  simulation: Simulation,
  warnings: readonly string[],
  flags: PhotonFlags,
): Promise<Extras> {
  const { counts, results, ms, events } = simulation;
  const { shard } = flags;
  return {
    input: fingerprint(inputVersions()),
    saveResults: () => saveTables(simulation, flags),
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
      warnings,
      ...(flags.check && { check: await check(renderer, scene, results, flags) }),
    },
  };
}

/** Returns the scene to draw, or undefined if none is wanted or no photon ended where it would show. */
async function pictureOf(
  renderer: Renderer,
  scene: OpticalScene,
  { results, paths, collector }: Simulation,
  { kind, size, orbitFrames }: PicturePlan,
  flags: PhotonFlags,
): Promise<Scene | undefined> {
  if (kind === 'none') return undefined;
  const legend = Math.min(size.width, size.height) >= LEAST_SIDE_FOR_LEGEND;
  const { size: sizeOption, printSize, dpi } = PICTURE_OPTIONS;
  const paper = pickOptions({ size: sizeOption, printSize, dpi }, flags);
  if (kind === 'scene')
    return opticsPicture(scene, { results, paths, color: flags.pathColor, frames: orbitFrames }, { ...paper, legend });
  if (collector) return collector.scene(orbitFrames, legend, paper);
  return photonPicture(renderer, scene, { kind, seed: flags.seed, photons: results.emitted, frames: orbitFrames });
}

export async function photons(given: PhotonFlags): Promise<ExitStatus> {
  const flags = withPrintSize(given);
  requireSoundFlags(flags);
  const scene = await loadScene(flags);
  if (flags.lightMap !== undefined) return (await import('./light-map.js')).writeLightMap(flags.lightMap, scene, flags);
  if (flags.mapSize ?? flags.mapBox) throw inputError('--map-size and --map-box are for --light-map');
  const picturePlan = planPicture(flags);
  requireOutputs(scene, picturePlan, flags);
  const photonPlan = await planPhotons(scene, flags);

  return withRenderer(flags, async (open) => {
    // Workers build a large scene's tree while the device opens.
    if (flags.renderer !== 'cpu') void geometryOf(scene.world);
    // The scene finds its warnings when they are first asked for, so that is done while the workers build too.
    const sceneWarnings = scene.warnings;
    const renderer = await open();
    const simulation = await simulate(renderer, scene, photonPlan, picturePlan, flags);
    printResults(renderer, scene, simulation, flags);
    const warnings = [...sceneWarnings, ...warningsOf(scene, simulation.results, flags)];
    const extras = await extrasOf(renderer, scene, simulation, warnings, flags);

    const picture = await pictureOf(renderer, scene, simulation, picturePlan, flags);
    if (picture && flags.check && !flags.quiet)
      notice('--check compares the counts and histograms. The picture is an estimate, and has no check.');
    if (!picture && picturePlan.kind !== 'none' && !flags.quiet)
      notice('No photon ended on a surface or a channel, so there is no picture.');
    const { runOptions } = picturePlan;
    const outcome = await narrated(flags, (listener) => {
      const all = { ...extras, ...listener, onChoices: undefined };
      return picture
        ? runScene(open, picture, runOptions, all)
        : runWithoutFrames(renderer, scene.name, runOptions, all);
    });
    return printOutcome(outcome, flags);
  });
}
