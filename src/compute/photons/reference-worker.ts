import { serveTasks } from '../../core/worker-pool.js';
import { RayGrid } from './reference-rays.js';
import { followPhotons } from './reference.js';
import type { BatchRequest } from './tally.js';
import type { World } from './world.js';

/** A pool serves one world. */
let grid: RayGrid | undefined;

serveTasks(
  ([world, request]: [World, BatchRequest]) => followPhotons(world, (grid ??= new RayGrid(world)), request),
  ({ words, kept }) => [words.buffer, kept.buffer],
);
