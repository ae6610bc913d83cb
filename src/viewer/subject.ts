/** What a viewer was asked to show: its scene, the files that a page may use, and those that it follows on disk. */
import { stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { inputError, messageOf } from '../core/errors.js';
import type { Backend } from '../gpu/backend.js';
import type { Keys } from '../options/option.js';
import { OUTPUT_OPTIONS } from '../options/output.js';
import { COLUMN_OPTIONS, ROW_OPTIONS } from '../options/particles.js';
import { isWgsl } from '../options/scene.js';
import { withPaths } from '../resolve/file.js';
import { describeFlags, isSceneFile } from '../resolve/flags.js';
import { without } from '../resolve/plan.js';
import { resolveScene } from '../resolve/resolve.js';
import { Sources } from '../scene/sources.js';
import { GUARDED_KEYS, listControls } from './controls.js';
import { editedScene } from './description.js';
import type { AboutViewer, EditedLayer, EditedScene } from './protocol.js';

/** The reading keys say how an input is read, so a new layer of it needs them too. */
const READING_KEYS = [
  ...Object.keys({ ...COLUMN_OPTIONS, ...ROW_OPTIONS }).filter((key) => key !== 'where'),
  ...['input', 'scene', 'dims', 'type', 'endian', 'spacing', 'origin', 'resolution', 'count', 'param'],
];

const layersIn = ({ panels }: EditedScene) => panels.flatMap(({ layers }) => layers);

function guardedValues(scene: EditedScene): { key: string; text: string }[] {
  return layersIn(scene).flatMap((layer) =>
    GUARDED_KEYS.flatMap((key) =>
      [layer[key] ?? []].flat().map((value: unknown) => ({ key, text: JSON.stringify([key, value]) })),
    ),
  );
}

/**
 * Returns a file's time and size. Files are polled, since a watcher would lose one that an editor saves by replacing
 * it.
 */
async function stampOf(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  return found?.isFile() ? `${found.mtimeMs} ${found.size}` : '';
}

export class Subject {
  revision = '';
  private problem: string | undefined;
  private readonly given = new Set<string>();
  private readonly inputs = new Map<string, EditedLayer>();
  private readonly followed = new Set<string>();
  /** The stamp that each input had when it was first seen. */
  private readonly read = new Map<string, string | undefined>();
  private stale: string | undefined;
  private looking: Promise<void> = Promise.resolve();

  private constructor(
    private readonly flags: Keys,
    private readonly facts: Pick<AboutViewer, 'title' | 'adapter'>,
    readonly sources: Sources,
    private scene: EditedScene,
  ) {
    if (isSceneFile(flags.scene)) this.followed.add(flags.scene as string);
    this.adopt(scene);
  }

  /** Opens what the flags describe. A mistake in them is an error, as it is for any command. */
  static async open(given: Keys, renderer: Backend & { adapter: { name: string } }): Promise<Subject> {
    // Absolute paths let the saved scene and the copied command work in any folder.
    const absolute = (path: unknown) => (path === '-' ? path : resolve(path as string));
    const flags = { ...withPaths(given, absolute), ...(isSceneFile(given.scene) && { scene: absolute(given.scene) }) };
    const sources = new Sources({ renderer: () => Promise.resolve(renderer) }, true);
    const description = await describeFlags(flags);
    const { name } = await resolveScene(description, sources);
    const facts = { title: name, adapter: renderer.adapter.name };
    const subject = new Subject(flags, facts, sources, editedScene(description));
    subject.revision = await subject.stamp();
    return subject;
  }

  about(): AboutViewer {
    return {
      ...this.facts,
      fps: (this.flags.fps as number | undefined) ?? OUTPUT_OPTIONS.fps.default,
      controls: listControls(),
      scene: this.scene,
      inputs: [...this.inputs.values()],
      problem: this.problem,
      stale: this.stale,
    };
  }

  requireGiven(scene: EditedScene): void {
    const stray = guardedValues(scene).find(({ text }) => !this.given.has(text));
    if (stray) throw inputError(`a page cannot set "${stray.key}" to anything that the command did not give`);
  }

  /** Takes in any change of the scene file or of the WGSL. */
  look(): Promise<void> {
    this.looking = this.looking.then(async () => {
      const revision = await this.stamp();
      if (revision === this.revision) return;
      try {
        this.adopt(editedScene(await describeFlags(this.flags)));
        this.problem = undefined;
      } catch (error) {
        this.problem = messageOf(error);
      }
      this.sources.forget('draft', 0);
      this.revision = revision;
    });
    return this.looking;
  }

  private adopt(scene: EditedScene): void {
    this.scene = scene;
    for (const { text } of guardedValues(scene)) this.given.add(text);
    for (const layer of layersIn(scene)) {
      const name = JSON.stringify([layer.input ?? layer.scene, layer.group]);
      const fresh = without(layer, (key) => !READING_KEYS.includes(key));
      if (!this.inputs.has(name)) this.inputs.set(name, fresh);
      const path = [layer.input].flat().at(-1);
      if (typeof path === 'string' && isAbsolute(path) && !this.read.has(path)) this.read.set(path, undefined);
      if (isWgsl(layer.scene)) this.followed.add(layer.scene as string);
      if (typeof layer.step === 'string' && layer.stepName === undefined) this.followed.add(layer.step);
    }
  }

  private async stamp(): Promise<string> {
    for (const [path, first] of this.read) {
      const now = await stampOf(path);
      if (first === undefined) this.read.set(path, now);
      else if (now !== first) this.stale ??= path;
    }
    return JSON.stringify([this.stale, await Promise.all([...this.followed].map(stampOf))]);
  }
}
