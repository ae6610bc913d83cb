import { fitColorScale } from '../../scene/aggregates/fit.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { passOf, type Pass, type PixelValues } from '../../scene/pass.js';

function valuesOf(layer: AggregateLayer): PixelValues {
  return {
    group: layer.group,
    isDensity: layer.isDensity,
    empty: layer.reduction.startsWith('m') ? NaN : 0,
    fitScale: (grids) => fitColorScale(layer, grids),
    async at({ gpu, frame, view, signal }, needsAll) {
      if (!gpu) return (await (await import('./cpu-grid.js')).gridOnCpu(layer, frame, view, signal)).values;
      const grid = (await import('./gpu-grid.js')).GpuGrid.take(gpu, layer);
      try {
        await grid.fill(frame, view, signal);
        return await (needsAll ? grid.read() : grid.readExtremes());
      } finally {
        grid.keep();
      }
    },
  };
}

export function aggregatePass(layer: AggregateLayer, spread: number): Pass {
  const pass = passOf(layer, {
    gpu: () => import('./gpu-pass.js'),
    cpu: () => import('./cpu-pass.js'),
    reference: () => import('./reference-pass.js'),
    pick: () => import('./pick.js'),
  });
  return { ...pass, spread, values: valuesOf(layer) };
}
