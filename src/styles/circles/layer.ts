import type { Size } from '../../core/image.js';
import { Range } from '../../core/range.js';
import type { GlowOptions } from '../../options/particles.js';
import { circlePass } from '../../render/circles/pass.js';
import { buildScene } from '../../scene/circles/built-in/catalog.js';
import type { SceneDefinition } from '../../scene/circles/built-in/definition.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { FLAT_LOOK, framing, requireRoomForTrails, withGlow } from '../../scene/circles/look.js';
import type { Layer } from '../../scene/layer.js';

export function circleLayer(name: string, circles: CircleLayer): Layer {
  requireRoomForTrails(circles.count, circles.look);
  function window(cell: Size) {
    const { side, left, bottom } = framing(cell, circles.look);
    return [left / side, bottom / side, (left + cell.width) / side, (bottom + cell.height) / side] as const;
  }
  const bounds = { box: [new Range(0, 1), new Range(0, 1), new Range(0, 0)], window, aspect: 1 };
  return {
    name,
    frameCount: undefined,
    hasDepth: false,
    isFramed: true,
    pass: circlePass(circles),
    parameters: circles.animation?.parameters,
    background: circles.look.background,
    survey: () => Promise.resolve({ bounds }),
    settled: () => ({}),
  };
}

/** Makes a built-in scene's layer. `isBuiltNow` makes at once the circles that the first renderer will ask for. */
export function builtInLayer(definition: SceneDefinition, seed = 0, glow: GlowOptions = {}, isBuiltNow = false): Layer {
  const { name, count, look = FLAT_LOOK, animation, stepsAt = (frame: number) => frame + 1 } = definition;
  const built = isBuiltNow ? [buildScene(definition, seed)] : [];
  return circleLayer(name, {
    look: withGlow(look, glow),
    animation: animation && { ...animation, seed },
    stepsAt,
    count,
    initial: () => built.pop() ?? buildScene(definition, seed),
  });
}
