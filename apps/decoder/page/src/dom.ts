type Child = Node | string;

/** Builds an element. Strings become text nodes, so users' text is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function withHue<T extends HTMLElement | SVGElement>(made: T, hue: number): T {
  made.style.setProperty('--hue', String(hue));
  return made;
}

export function chip(text: string): HTMLElement {
  return element('span', { className: 'chip', dir: 'auto' }, text);
}

export function chips(...children: Child[]): HTMLElement {
  return element('div', { className: 'chips' }, ...children);
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element('section', {}, element('h2', {}, title), ...children);
}

export function note(text: string): HTMLElement {
  return element('p', { className: 'note' }, text);
}
