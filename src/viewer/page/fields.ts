/** A field for each option. They are made once and only hidden, so that nothing that is being typed is ever replaced. */
import type { Control, LayerFacts } from '../protocol.js';
import { isKeyed, partAt, valueIn, withKeyframe, withPart, withTimeline, withValue } from './edits.js';
import { element, part } from './elements.js';
import type { Mover } from './gestures.js';
import type { Painter } from './painter.js';
import { isSame, type Store } from './store.js';

const OPEN_GROUPS = ['Style', 'Rows', 'Colour'];
const SLIDER_STEPS = 500;
const SWITCH_WORDS: Partial<Record<string, boolean>> = { on: true, off: false };

const labelOf = (name: string) =>
  ({ iso: 'isovalue', where: 'filter', alpha: 'opacity' })[name] ??
  name
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace('color', 'colour')
    .replace('rmap', 'r map');

function suggestionsFor({ name, kind }: Control, columns: readonly string[]): readonly string[] {
  if (kind === 'optional') return Object.keys(SWITCH_WORDS);
  if (['x', 'y', 'alpha', 'area', 'series', 'facet', 'sort', 'weight', 'color'].includes(name)) return columns;
  const known: Partial<Record<string, readonly string[]>> = {
    z: ['none', ...columns],
    radius: ['2px', ...columns],
    colormap: ['viridis', 'magma', 'inferno', 'turbo', 'cividis', 'RdBu'],
    palette: ['tab10', 'tab20', 'Set1', 'Set2', 'Dark2'],
    background: ['white', 'black', 'transparent'],
    bonds: ['auto', 'none'],
    slice: ['x', 'y', 'z'],
    aggregate: ['count', ...['mean', 'sum', 'by'].flatMap((way) => columns.map((column) => `${way}:${column}`))],
    smoothing: ['auto', '3px', ...columns],
  };
  return known[name] ?? [];
}

function textOf({ kind }: Control, value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  const isNamed = value instanceof Object && !Array.isArray(value);
  const items = isNamed ? Object.entries(value).map((entry) => entry.join('=')) : [value ?? []].flat();
  return items.map(String).join(kind === 'list' ? '; ' : ',');
}

function valueOf({ kind }: Control, given: string): unknown {
  const text = given.trim();
  if (text === '') return undefined;
  if (kind !== 'list') return kind === 'optional' ? (SWITCH_WORDS[text] ?? text) : text;
  const items = text.match(/(?:"[^"]*"|'[^']*'|`[^`]*`|[^;])+/g) ?? [];
  return items.length > 1 ? items.map((item) => item.trim()).filter(Boolean) : items[0];
}

/** A field that shows the state, except while it holds text that has not been entered yet. */
class TextField {
  readonly input = element('input', { type: 'text', spellcheck: false, autocomplete: 'off' });

  constructor(label: string, enter: (text: string) => void) {
    const { input } = this;
    input.ariaLabel = label;
    input.addEventListener('input', () => (input.dataset.typing = ''));
    input.addEventListener('change', () => {
      delete input.dataset.typing;
      enter(input.value);
    });
    input.addEventListener('blur', () => delete input.dataset.typing);
  }

  show(text: string, placeholder = ''): void {
    this.input.placeholder = placeholder;
    if (this.input.dataset.typing === undefined && this.input.value !== text) this.input.value = text;
  }
}

class Field {
  readonly row: HTMLElement;
  private readonly text: TextField | undefined;
  private readonly input: HTMLInputElement | HTMLSelectElement;
  private readonly suggestions: HTMLDataListElement;
  private readonly slider: HTMLInputElement;
  private readonly keyButton: HTMLButtonElement;
  private suggested: readonly string[] = [];
  private guess = '';

  constructor(
    private readonly control: Control,
    private readonly store: Store,
    private readonly painter: Painter,
    mover: Mover,
  ) {
    const { name, kind, choices, help, usual = false, canMove } = control;
    const label = labelOf(name);
    if (kind === 'switch') {
      const box = element('input', { type: 'checkbox', ariaLabel: label });
      this.input = box;
      box.addEventListener('change', () => this.enter(box.checked === usual ? undefined : box.checked));
    } else if (choices && kind === 'text') {
      const options = ['', ...choices].map((choice) => element('option', { value: choice }, choice));
      this.input = element('select', { ariaLabel: label }, ...options);
      this.input.addEventListener('change', () => this.enter(this.input.value || undefined));
    } else {
      this.text = new TextField(label, (text) => this.enter(valueOf(control, text)));
      this.input = this.text.input;
      this.input.setAttribute('list', `list-${name}`);
    }
    this.input.name = name;
    this.suggestions = element('datalist', { id: `list-${name}` });
    this.slider = element('input', { type: 'range', ariaLabel: `${label} slider`, hidden: true });
    this.slider.addEventListener('input', () => {
      const axis = /^\w+=/.exec(this.guess)?.[0] ?? '';
      const value = Number(Number(this.slider.value).toPrecision(7));
      // The window is held still while a surface grows.
      if (name === 'iso') mover.pin(name);
      this.enter(axis + String(value), name);
    });
    this.keyButton = element('button', { className: 'key', hidden: !canMove, ariaLabel: `Keyframe of ${label}` }, '◆');
    this.keyButton.addEventListener('click', () => void this.toggleKeyframe());
    const caption = element('span', {}, label);
    const members = kind === 'switch' ? [this.input, caption] : [caption, this.input, this.suggestions];
    this.row = element(
      'div',
      { title: help, className: kind === 'switch' ? 'switch' : 'field' },
      element('label', {}, ...members),
      this.keyButton,
      this.slider,
    );
  }

  show(facts: LayerFacts | undefined): void {
    const { control, input, painter } = this;
    const { name, level, usual } = control;
    const { scene, place } = this.store.state;
    const edited = partAt(scene, place, level);
    const value = valueIn(edited, name, painter.moment);
    const isMoving = isKeyed(edited, name);
    const isInUse = name in edited || isMoving || document.activeElement === input;
    this.row.hidden = level === 'layer' && !isInUse && !facts?.keys.includes(name);
    if (this.row.hidden) return;

    this.guess = facts?.guesses[name] ?? textOf(control, usual);
    if (this.text) this.text.show(textOf(control, value), this.guess);
    else if (input instanceof HTMLInputElement) input.checked = Boolean(value ?? usual);
    else {
      input.options[0].text = this.guess ? `(${this.guess})` : '';
      input.value = textOf(control, value).toLowerCase();
    }
    const keyedState = value === undefined ? 'mixed' : 'true';
    this.keyButton.ariaPressed = isMoving ? keyedState : 'false';
    input.ariaInvalid = String(painter.refusal !== undefined && this.differsFromPicture(value));
    this.showSlider(facts?.ranges[name], textOf(control, value) || this.guess);
    const suggested = suggestionsFor(control, facts?.columns ?? []);
    if (!isSame(suggested, this.suggested))
      this.suggestions.replaceChildren(...suggested.map((text) => element('option', { value: text })));
    this.suggested = suggested;
  }

  private differsFromPicture(value: unknown): boolean {
    const { place } = this.store.state;
    const drawn = this.painter.shown?.request.scene;
    if (!drawn?.panels.at(place.panel)?.layers.at(place.layer)) return false;
    return !isSame(value, valueIn(partAt(drawn, place, this.control.level), this.control.name, this.painter.moment));
  }

  private showSlider(range: readonly [number, number] | undefined, text: string): void {
    this.slider.hidden = !range;
    if (!range) return;
    const step = 10 ** Math.floor(Math.log10((range[1] - range[0]) / SLIDER_STEPS || 1));
    const value = Number(text.replace(/^\w+=/, '').replace(/^[a-z]+$/i, this.guess.replace(/^\w+=/, '')));
    Object.assign(this.slider, { min: Math.ceil(range[0] / step) * step, max: range[1], step, value });
  }

  private enter(value: unknown, gesture?: string): void {
    const { scene, place } = this.store.state;
    const { moment } = this.painter;
    this.store.edit({ scene: withTimeline(withValue(scene, place, this.control, value, moment), moment) }, gesture);
  }

  /** Sets or removes a keyframe. Only the server knows a value between keyframes, so this waits for its guesses. */
  private async toggleKeyframe(): Promise<void> {
    await this.painter.until('isAtRest');
    const { name, level } = this.control;
    const { scene, place } = this.store.state;
    const { moment } = this.painter;
    const edited = partAt(scene, place, level);
    const value = valueIn(edited, name, moment);
    const isHere = isKeyed(edited, name) && value !== undefined;
    const keys = { [name]: isHere ? undefined : (value ?? (this.guess || undefined)) };
    const keyed = withPart(scene, place, level, (before) => withKeyframe(before, keys, moment));
    this.store.edit({ scene: withTimeline(keyed, moment) });
  }
}

/** The fields of a WGSL scene's overrides, which are the members of the key `param`. */
class Parameters {
  readonly group = element('details', { open: true }, element('summary', {}, 'Parameters'));
  private readonly fields = new Map<string, { row: HTMLElement; text: TextField }>();

  constructor(private readonly store: Store) {}

  show(facts: LayerFacts | undefined): void {
    const given = this.given();
    const names = new Set([...Object.keys(facts?.parameters ?? {}), ...given.keys()]);
    for (const name of names) if (!this.fields.has(name)) this.add(name);
    for (const [name, { row, text }] of this.fields) {
      row.hidden = !names.has(name);
      text.show(given.get(name) ?? '', facts?.parameters[name]);
    }
    this.group.hidden = names.size === 0;
  }

  private given(): Map<string, string> {
    const { scene, place } = this.store.state;
    const texts = [partAt(scene, place, 'layer').param ?? []].flat().map(String);
    return new Map(texts.map((text) => [text.split('=')[0].trim(), text.slice(text.indexOf('=') + 1)]));
  }

  private add(name: string): void {
    const text = new TextField(name, (typed) => {
      const { scene, place } = this.store.state;
      const param = [...this.given().set(name, typed.trim())]
        .filter(([, value]) => value)
        .map((entry) => entry.join('='));
      const edited = withPart(scene, place, 'layer', (layer) => ({ ...layer, param: param[0] ? param : undefined }));
      this.store.edit({ scene: edited });
    });
    const row = element('div', { className: 'field' }, element('label', {}, element('span', {}, name), text.input));
    this.fields.set(name, { row, text });
    this.group.append(row);
  }
}

export function addFields(controls: readonly Control[], store: Store, painter: Painter, mover: Mover): void {
  const parameters = new Parameters(store);
  const groups = [...new Set(controls.map(({ group }) => group))].map((title) => {
    const fields = controls
      .filter(({ group }) => group === title)
      .map((control) => new Field(control, store, painter, mover));
    const rows = fields.map(({ row }) => row);
    const box = element('details', { open: OPEN_GROUPS.includes(title) }, element('summary', {}, title), ...rows);
    return { box, fields };
  });
  part('fields').append(parameters.group, ...groups.map(({ box }) => box));
  painter.listen(() => {
    const { panel, layer } = store.state.place;
    const facts = painter.details?.layers.at(panel)?.at(layer) ?? undefined;
    parameters.show(facts);
    for (const { box, fields } of groups) {
      for (const field of fields) field.show(facts);
      box.hidden = fields.every(({ row }) => row.hidden);
    }
  });
}
