import type { Scene } from '../scene.js';
import type { CircleLayer } from './layer.js';

export function circleScene(name: string, layer: Omit<CircleLayer, 'kind'>): Scene {
  return { name, frameCount: undefined, background: layer.look.background, layers: [{ kind: 'circles', ...layer }] };
}
