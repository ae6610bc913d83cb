import { buffer } from 'node:stream/consumers';
import PdfDocument from 'pdfkit';
import type { Color } from '../../core/color.js';
import { discParts, HALO, haloOn, inkOn, type Mark, type TextMark } from '../../scene/overlay/marks.js';
import { fontPath, textOutlines, textWidth } from '../../scene/overlay/typeface.js';
import { anchorOf, hexOf, marginsOf, stopsOf, type Sheet } from './figure.js';

function drawText(page: PDFKit.PDFDocument, mark: TextMark): void {
  const [x, y] = anchorOf(mark);
  page.save().fontSize(mark.size);
  if (mark.isTurned) page.rotate(-90, { origin: [x, y] });
  // Kerning and ligatures are off, so that the text is as wide as it was laid out.
  const features = { kern: false, liga: false } as unknown as PDFKit.Mixins.OpenTypeFeatures[];
  page
    .text(mark.text, x - (mark.align ?? 0) * textWidth(mark.text, mark.size), y, {
      baseline: 'alphabetic',
      lineBreak: false,
      features,
    })
    .restore();
}

function draw(page: PDFKit.PDFDocument, mark: Mark, ink: Color): void {
  if (mark.kind === 'text') drawText(page.fillColor(hexOf(ink)), mark);
  else if (mark.kind === 'rectangle') page.rect(mark.x, mark.y, mark.width, mark.height).fill(hexOf(mark.color ?? ink));
  else if (mark.kind === 'polygon') page.polygon(...mark.corners.map((corner) => [...corner])).fill(hexOf(mark.color));
  else if (mark.kind === 'disc')
    for (const [radius, color] of discParts(mark.radius, mark.color))
      page.circle(mark.x, mark.y, radius).fill(hexOf(color));
  else {
    const gradient = page.linearGradient(mark.x, mark.y + mark.height, mark.x, mark.y);
    for (const [fraction, color] of stopsOf(mark.colors)) gradient.stop(fraction, color);
    page.rect(mark.x, mark.y, mark.width, mark.height).fill(gradient);
  }
}

/** Draws the halo behind a name as outlines and not as text, so that a search finds the name once. */
function drawHalo(page: PDFKit.PDFDocument, mark: TextMark, color: Color): void {
  const [x, y] = anchorOf(mark);
  const left = x - textWidth(mark.text, mark.size) / 2;
  for (const outline of textOutlines(mark.text, mark.size))
    page.polygon(...outline.map(([along, down]) => [left + along, y + down]));
  page
    .lineWidth(2 * HALO * mark.size)
    .lineJoin('round')
    .stroke(hexOf(color));
}

export function encode(sheet: Sheet): Promise<Buffer> {
  const { width, height, points, marks, names, pictures, background } = sheet;
  // The date is fixed, so that the same picture gives the same file.
  const page = new PdfDocument({
    size: [points.width, points.height],
    margin: 0,
    font: fontPath(),
    pdfVersion: '1.4',
    info: { Creator: 'Flurry', CreationDate: new Date(0) },
  });
  page
    .scale(points.width / width)
    .save()
    .fillOpacity(background[3]);
  (background[3] === 1 ? page.rect(0, 0, width, height) : page.path(marginsOf(sheet)))
    .fill(hexOf(background))
    .restore();
  for (const { png, x, y, ...size } of pictures) page.image(Buffer.from(png), x, y, size);
  for (const mark of names) drawHalo(page, mark, haloOn(background));
  for (const mark of [...marks, ...names]) draw(page, mark, inkOn(background));
  page.end();
  return buffer(page);
}
