import type { Color } from '../../core/color.js';
import type { Area, Patch, Size } from '../../core/image.js';
import {
  CAPITAL_HEIGHT,
  discParts,
  HALO,
  haloOn,
  inkOn,
  type Mark,
  type TextMark,
  type TextPlace,
} from '../../scene/overlay/marks.js';
import { fillOutlines, textOutlines, textWidth } from '../../scene/overlay/typeface.js';

/** Rectangles that cover all of a picture but its plots, which stand in rows. */
export function stripsAround({ width, height }: Size, areas: readonly Area[]): Area[] {
  const cuts = [...new Set([0, height, ...areas.flatMap((area) => [area.y, area.y + area.height])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).flatMap((bottom, i) => {
    const y = cuts[i];
    const plots = areas.filter((area) => area.y === y);
    const starts = [0, ...plots.map((area) => area.x + area.width)];
    return starts.map((x, place) => ({ x, y, width: (plots.at(place)?.x ?? width) - x, height: bottom - y }));
  });
}

function holds(area: Area, x: number, y: number): boolean {
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/** A surface to draw on: the strips of a picture around its plots. */
export class Border {
  /** The strip that was drawn on last. Neighbouring pixels are nearly always in the same one. */
  private recent: Patch | undefined;

  private constructor(
    readonly patches: readonly Patch[],
    private readonly ink: Color,
  ) {}

  static around(size: Size, areas: readonly Area[], background: Color): Border {
    const strips = stripsAround(size, areas);
    const levels = Uint8Array.from(background, (value) => (background[3] > 0 ? Math.round(255 * value) : 0));
    const patches = strips.map((strip) => ({
      ...strip,
      pixels: new Uint8Array(
        new Uint32Array(strip.width * strip.height).fill(new Uint32Array(levels.buffer)[0]).buffer,
      ),
    }));
    return new Border(patches, inkOn(background));
  }

  /** Draws a name with its halo, as a patch to lay over the plot. */
  static name(mark: TextMark, area: Area, background: Color): Patch {
    const half = textWidth(mark.text, mark.size) / 2 + mark.size / 2;
    const [x, y] = [Math.max(area.x, Math.floor(mark.x - half)), Math.max(area.y, Math.floor(mark.y - mark.size))];
    const width = Math.min(area.x + area.width - x, Math.ceil(2 * half));
    const height = Math.min(area.y + area.height - y, Math.ceil(2 * mark.size));
    const patch = { x, y, width, height, pixels: new Uint8Array(4 * width * height), isBlended: true };
    const halo = new Border([patch], haloOn(background));
    for (let step = 0; step < 12; step++)
      halo.text(
        mark.text,
        mark.size,
        mark,
        [Math.cos, Math.sin].map((part) => HALO * mark.size * part((step * Math.PI) / 6)),
      );
    new Border([patch], inkOn(background)).draw([mark]);
    return patch;
  }

  copy(): Border {
    return new Border(
      this.patches.map((patch) => ({ ...patch, pixels: patch.pixels.slice() })),
      this.ink,
    );
  }

  draw(marks: readonly Mark[]): this {
    for (const mark of marks) {
      if (mark.kind === 'rectangle') this.rectangle(mark, mark.color);
      else if (mark.kind === 'disc') this.disc(mark.x, mark.y, mark.radius, mark.color);
      else if (mark.kind === 'polygon') this.fill([[...mark.corners]], mark.color);
      else if (mark.kind === 'ramp') this.ramp(mark, mark.colors);
      else this.text(mark.text, mark.size, mark);
    }
    return this;
  }

  private rectangle({ x, y, width, height }: Area, color = this.ink): void {
    // Whole pixels need no scanlines, which matters because a colour bar is hundreds of rectangles.
    if ([x, y, width, height].every((value) => Number.isInteger(value) && value >= 0)) {
      for (let row = y; row < y + height; row++)
        for (let column = x; column < x + width; column++) this.cover(column, row, 1, color);
    } else this.fill([[[x, y], [x + width, y], [x + width, y + height], [x, y + height]]], color); // prettier-ignore
  }

  private ramp({ x, y, width, height }: Area, colors: readonly Color[]): void {
    for (let row = 0; row < height; row++)
      this.rectangle(
        { x, y: y + height - 1 - row, width, height: 1 },
        colors[Math.floor(((row + 0.5) / height) * colors.length)],
      );
  }

  private disc(x: number, y: number, radius: number, color: Color): void {
    const ring = (size: number) =>
      Array.from(
        { length: 32 },
        (_, i) => [x + size * Math.cos((i * Math.PI) / 16), y + size * Math.sin((i * Math.PI) / 16)] as const,
      );
    for (const [size, partColor] of discParts(radius, color)) this.fill([ring(size)], partColor);
  }

  private text(text: string, size: number, { x, y, align = 0, isTurned = false }: TextPlace, shift = [0, 0]): void {
    const back = align * textWidth(text, size);
    const drop = (CAPITAL_HEIGHT * size) / 2;
    // The baseline lies between pixels, which keeps level strokes sharp.
    const place = ([along, down]: readonly [number, number]) =>
      isTurned
        ? ([Math.round(x + drop) + down, y + back - along] as const)
        : ([x - back + along + shift[0], Math.round(y + drop) + down + shift[1]] as const);
    this.fill(
      textOutlines(text, size).map((outline) => outline.map(place)),
      this.ink,
    );
  }

  private fill(outlines: Parameters<typeof fillOutlines>[0], color: Color): void {
    fillOutlines(outlines, (x, y, coverage) => this.cover(x, y, coverage, color));
  }

  private cover(x: number, y: number, coverage: number, color: Color): void {
    if (!this.recent || !holds(this.recent, x, y)) this.recent = this.patches.find((strip) => holds(strip, x, y));
    const patch = this.recent;
    if (!patch || coverage < 1 / 512) return;
    const { pixels } = patch;
    const at = 4 * ((y - patch.y) * patch.width + x - patch.x);
    const behind = (pixels[at + 3] / 255) * (1 - coverage);
    for (let channel = 0; channel < 3; channel++) {
      pixels[at + channel] = Math.round(
        (255 * color[channel] * coverage + pixels[at + channel] * behind) / (coverage + behind),
      );
    }
    pixels[at + 3] = Math.round(255 * (coverage + behind));
  }
}
