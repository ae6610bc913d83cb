import { serveTasks } from '../../core/worker-pool.js';
import { encodePng } from './zlib-encoder.js';

serveTasks((task: Parameters<typeof encodePng>) => encodePng(...task));
