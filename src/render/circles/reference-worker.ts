import { serveTasks } from '../../core/worker-pool.js';
import { drawRows } from './reference.js';

serveTasks(
  (task: Parameters<typeof drawRows>) => drawRows(...task),
  (pixels) => [pixels.buffer],
);
