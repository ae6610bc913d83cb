/** Markup in which every value is text, unless it is markup made here. */

export class Html {
  constructor(readonly source: string) {}
}

type Content = Html | string | number | false | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (typeof content === 'object') return content.map(markupOf).join('');
  return content === false
    ? ''
    : String(content ?? '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, i) => part + markupOf(values[i])).join(''));
}

export function table(head: readonly string[], rows: readonly (readonly (string | number)[])[]): Html {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return markup`<table><tr>${head.map((cell) => markup`<th>${cell}</th>`)}</tr>${body}</table>`;
}

export function pngUrl(file: Uint8Array): string {
  return `data:image/png;base64,${Buffer.from(file.buffer, file.byteOffset, file.byteLength).toString('base64')}`;
}
