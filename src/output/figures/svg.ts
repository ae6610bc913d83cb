import type { Color } from '../../core/color.js';
import type { Area } from '../../core/image.js';
import { discParts, HALO, haloOn, inkOn, type Mark, type TextMark } from '../../scene/overlay/marks.js';
import { anchorOf, hexOf, marginsOf, stopsOf, type Sheet } from './figure.js';

/**
 * libxml2 frees what it has read only between texts, and refuses to hold over 10 MB. A long blank gives it that chance.
 */
const SEPARATOR = ' '.repeat(8192);

const round = (value: number) => Number(value.toFixed(3));

/** Escapes text for XML, and replaces control characters, most of which it cannot hold. */
const escaped = (text: string) =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '\ufffd').replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const box = ({ x, y, width, height }: Area) => `x="${x}" y="${y}" width="${width}" height="${height}"`;

function text(mark: TextMark, paint: string): string {
  const [x, y] = anchorOf(mark).map(round);
  const anchor = ['start', 'middle', 'end'][2 * (mark.align ?? 0)];
  const turn = mark.isTurned ? ` transform="rotate(-90 ${x} ${y})"` : '';
  return `<text x="${x}" y="${y}" font-size="${round(mark.size)}" text-anchor="${anchor}"${turn} ${paint}>${escaped(mark.text)}</text>`;
}

function element(mark: Mark, ink: Color): string {
  const fill = (color = ink) => `fill="${hexOf(color)}"`;
  if (mark.kind === 'text') return text(mark, fill());
  if (mark.kind === 'rectangle') return `<rect ${box(mark)} ${fill(mark.color)}/>`;
  if (mark.kind === 'polygon')
    return `<polygon points="${mark.corners.flat().map(round).join(' ')}" ${fill(mark.color)}/>`;
  if (mark.kind === 'disc')
    return discParts(mark.radius, mark.color)
      .map(
        ([radius, color]) =>
          `<circle cx="${round(mark.x)}" cy="${round(mark.y)}" r="${round(radius)}" ${fill(color)}/>`,
      )
      .join('');
  const stops = stopsOf(mark.colors).map(([fraction, color]) => `<stop offset="${fraction}" stop-color="${color}"/>`);
  const id = `ramp-${mark.x}-${mark.y}`;
  return `<linearGradient id="${id}" x1="0" y1="1" x2="0" y2="0">${stops.join('')}</linearGradient><rect ${box(mark)} fill="url(#${id})"/>`;
}

export function encode(sheet: Sheet): string {
  const { width, height, points, marks, names, pictures, background } = sheet;
  const ink = inkOn(background);
  const halo = (mark: TextMark) =>
    `fill="none" stroke="${hexOf(haloOn(background))}" stroke-width="${round(2 * HALO * mark.size)}" stroke-linejoin="round" aria-hidden="true"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${round(points.width)}pt" height="${round(points.height)}pt" viewBox="0 0 ${width} ${height}" font-family="DejaVu Sans, Verdana, sans-serif">`,
    background[3] === 1
      ? `<rect width="${width}" height="${height}" fill="${hexOf(background)}"/>`
      : `<path d="${marginsOf(sheet)}" fill="${hexOf(background)}" fill-opacity="${round(background[3])}"/>`,
    ...pictures.map(
      ({ png, ...area }) =>
        `<image ${box(area)} style="image-rendering:pixelated" xlink:href="data:image/png;base64,${Buffer.from(png).toString('base64')}"/>${SEPARATOR}`,
    ),
    ...marks.map((mark) => element(mark, ink)),
    ...names.flatMap((mark) => [text(mark, halo(mark)), element(mark, ink)]),
    '</svg>\n',
  ].join('\n');
}
