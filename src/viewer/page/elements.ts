/** Text reaches the page only as text nodes. */

export function part<Tag extends keyof HTMLElementTagNameMap = 'div'>(
  id: string,
  tag?: Tag,
): HTMLElementTagNameMap[Tag] {
  return document.querySelector(`${tag ?? ''}#${id}`) as HTMLElementTagNameMap[Tag];
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (HTMLElement | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
