/** An overlay is drawn on the host, for both renderers, and replaces the picture's margins. */
import type { Patch } from '../../core/image.js';
import type { Background } from '../../scene/background.js';
import type { Layout } from '../../scene/layout.js';
import type { Figure, Mark } from '../../scene/overlay/marks.js';
import { Border } from './border.js';

export type PatchSource = (frame: number, layout: Layout) => Promise<readonly Patch[]>;

const areasOf = ({ views }: Layout) => views.map(({ area }) => area);

function steadyMarks({ margins, scales }: Layout): readonly Mark[] {
  return margins?.steadyMarks((group) => scales?.get(group)?.scale) ?? [];
}

function changingMarks(layout: Layout, frame: number) {
  return layout.margins?.changingMarks?.(
    frame,
    layout.views.map((_, panel) => layout.viewAt(panel, frame)),
  );
}

/** Returns a source of each frame's patches. While their pixels do not change, it gives the same array. */
export function patchSource({ bottom }: Background): PatchSource {
  let last: { layout: Layout; border: Border } | undefined;
  return async (frame, layout) => {
    const areas = areasOf(layout);
    if (last?.layout !== layout)
      last = { layout, border: Border.around(layout.size, areas, bottom).draw(steadyMarks(layout)) };
    const { border } = last;
    const changing = await changingMarks(layout, frame);
    if (!changing) return border.patches;
    const names = changing.names.map((mark) => {
      const area = areas.find(({ x, y, width, height }) => mark.x <= x + width && mark.y <= y + height);
      return Border.name(mark, area ?? areas[0], bottom);
    });
    return [...border.copy().draw(changing.marks).patches, ...names];
  };
}

/** The overlay as vectors. */
export async function figureOf(layout: Layout, frame: number): Promise<Figure> {
  const { marks = [], names = [] } = (await changingMarks(layout, frame)) ?? {};
  return { areas: areasOf(layout), marks: [...steadyMarks(layout), ...marks], names };
}
