/** The fields that change the look. */
import { VIEW_CHANGES, type Changes, type Control, type DrawAnswer } from '../protocol.js';
import { element, part } from './elements.js';
import type { Session } from './session.js';

/** With another value of one of these, the old window means nothing. */
const REFITTING = ['x', 'y', 'z', 'xScale', 'yScale'];
const OPEN_GROUPS = 3;
const SLIDER_STEPS = 500;

const labelOf = (name: string) =>
  ({ iso: 'isovalue', where: 'filter', alpha: 'opacity' })[name] ??
  name
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace('color', 'colour')
    .replace('rmap', 'r map');

function inputFor(
  { name, choices, suggestions = [] }: Control,
  value: string | boolean,
): [HTMLInputElement | HTMLSelectElement, ...HTMLElement[]] {
  if (typeof value === 'boolean') return [element('input', { type: 'checkbox', checked: value })];
  if (choices)
    return [
      element(
        'select',
        {},
        ...['', ...choices].map((choice) =>
          element('option', { value: choice, selected: choice === value }, choice || 'default'),
        ),
      ),
    ];
  const input = element('input', { type: 'text', value, spellcheck: false, autocomplete: 'off' });
  input.setAttribute('list', `list-${name}`);
  return [
    input,
    element('datalist', { id: `list-${name}` }, ...suggestions.map((text) => element('option', { value: text }))),
  ];
}

function slider(session: Session, [low, high]: readonly [number, number], input: HTMLInputElement): HTMLElement {
  const step = 10 ** Math.floor(Math.log10((high - low) / SLIDER_STEPS || 1));
  const range = element('input', {
    type: 'range',
    min: String(Math.ceil(low / step) * step),
    max: String(high),
    step: String(step),
    ariaLabel: `${labelOf(input.name)} slider`,
  });
  range.value = input.value;
  input.addEventListener('change', () => (range.value = input.value));
  range.addEventListener('input', () => {
    input.value = String(Number(Number(range.value).toPrecision(7)));
    // A move of nothing holds the window still while the surface grows.
    if (!session.state.changes.view) session.move({});
    session.edit({ [input.name]: input.value }, input.name);
  });
  return range;
}

export class Panel {
  private readonly fields = new Map<string, { input: HTMLInputElement | HTMLSelectElement; fault: HTMLElement }>();

  constructor(controls: readonly Control[], session: Session) {
    [...new Set(controls.map(({ group }) => group))].forEach((group, place) => {
      const own = controls.filter((control) => control.group === group);
      const open = place < OPEN_GROUPS || own.some(({ name }) => name in session.state.changes);
      part('panel').append(
        element(
          'details',
          { open },
          element('summary', {}, group),
          ...own.flatMap((control) => this.field(control, session)),
        ),
      );
    });
  }

  /** Returns whether there is such a field. */
  showFault(name: string | undefined, message: string): boolean {
    const field = this.fields.get(name ?? '');
    field?.fault.replaceChildren(message);
    field?.input.setAttribute('aria-invalid', String(message !== ''));
    return field !== undefined;
  }

  /** An empty field shows what was chosen for it. */
  showChoices(choices: DrawAnswer['choices']): void {
    const [x, y, z] = 'position' in choices ? choices.position.split(':')[0].split(', ') : [];
    const usual: Partial<Record<string, string>> = { ...choices, x, y, z, where: 'all rows' };
    for (const [name, { input }] of this.fields) input.setAttribute('placeholder', usual[name] ?? '');
  }

  private field(control: Control, session: Session): HTMLElement[] {
    const { name, help, range } = control;
    const changes: Partial<Changes> = session.state.changes;
    const [input, ...extras] = inputFor(control, changes[name] ?? control.value);
    const [fault, isSwitch] = [
      element('p', { className: 'fault', id: `fault-${name}`, role: 'alert' }),
      input.type === 'checkbox',
    ];
    Object.assign(input, { name, ariaLabel: labelOf(name) }).setAttribute('aria-describedby', fault.id);
    input.addEventListener('change', () => {
      this.showFault(name, '');
      const refit = REFITTING.includes(name) ? VIEW_CHANGES.map((own) => [own, ''] as const) : [];
      session.edit(
        { ...Object.fromEntries(refit), [name]: isSwitch ? (input as HTMLInputElement).checked : input.value.trim() },
        name,
      );
    });
    this.fields.set(name, { input, fault });
    if (range) extras.push(slider(session, range, input as HTMLInputElement));
    const caption = element('span', {}, labelOf(name));
    return [
      element(
        'label',
        { title: help, className: isSwitch ? 'switch' : '' },
        ...(isSwitch ? [input, caption] : [caption, input]),
        ...extras,
      ),
      fault,
    ];
  }
}
