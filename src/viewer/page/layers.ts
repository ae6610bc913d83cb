/** The list of panels and layers, and the buttons that add, copy, move and remove them. */
import type { EditedLayer, EditedPanel } from '../protocol.js';
import { withPanel, withPart } from './edits.js';
import { element, part } from './elements.js';
import type { Painter } from './painter.js';
import type { Store } from './store.js';

function inputName(input: unknown): string {
  if (typeof input !== 'string') return 'data';
  return input === '-' ? 'stdin' : input.replace(/.*[/\\](?=.)/s, '');
}

function nameOf({ input, scene, group }: EditedLayer): string {
  const [first] = [input ?? scene].flat();
  const name = inputName(first);
  return typeof group === 'string' ? `${name} (${group})` : name;
}

/** An action gives the new list and the member to select, or nothing where it cannot be done. */
type Action = <T>(list: readonly T[], at: number) => [T[], number] | undefined;

const moveBy =
  (step: number): Action =>
  (list, at) =>
    at + step in list ? [list.with(at, list[at + step]).with(at + step, list[at]), at + step] : undefined;

const ACTIONS: Readonly<Record<string, Action>> = {
  copy: (list, at) => [list.toSpliced(at, 0, list[at]), at + 1],
  up: moveBy(-1),
  down: moveBy(1),
  remove: (list, at) => (list.length > 1 ? [list.toSpliced(at, 1), at] : undefined),
};

export class Layers {
  private readonly rows: { row: HTMLElement; shown: HTMLInputElement; name: HTMLButtonElement }[] = [];
  private readonly panels = part('panel', 'select');
  private inputs: readonly EditedLayer[] = [];

  constructor(
    private readonly store: Store,
    private readonly painter: Painter,
  ) {
    for (const [name, act] of Object.entries(ACTIONS)) {
      part(`layer-${name}`).addEventListener('click', () =>
        this.setLayers(act(this.panel.layers, store.state.place.layer)),
      );
      part(`panel-${name}`).addEventListener('click', () => {
        const { scene, place } = store.state;
        const [panels, panel] = act(scene.panels, place.panel) ?? [scene.panels, place.panel];
        store.edit({ scene: { ...scene, panels }, place: { ...place, panel } });
      });
    }
    const adding = part('add', 'select');
    adding.addEventListener('change', () => {
      const { layers } = this.panel;
      const added = this.inputs[adding.selectedIndex - 1];
      adding.selectedIndex = 0;
      this.setLayers([[...layers, added], layers.length]);
    });
    this.panels.addEventListener('change', () => store.edit({ place: { panel: this.panels.selectedIndex, layer: 0 } }));
    painter.listen(() => this.show());
  }

  private get panel(): EditedPanel {
    return this.store.state.scene.panels[this.store.state.place.panel];
  }

  offer(inputs: readonly EditedLayer[]): void {
    this.inputs = inputs;
    part('add').replaceChildren(...['Add…', ...inputs.map(nameOf)].map((text) => element('option', {}, text)));
  }

  private setLayers(result: [EditedLayer[], number] | undefined): void {
    if (!result) return;
    const { scene, place } = this.store.state;
    const [layers, layer] = result;
    this.store.edit({
      scene: withPanel(scene, place.panel, (before) => ({ ...before, layers })),
      place: { ...place, layer },
    });
  }

  private addRow(): void {
    const { store } = this;
    const layer = this.rows.length;
    const shown = element('input', { type: 'checkbox', ariaLabel: `Show layer ${layer + 1}` });
    const name = element('button');
    name.addEventListener('click', () => store.edit({ place: { ...store.state.place, layer } }));
    shown.addEventListener('change', () => {
      const { scene, place } = store.state;
      const hidden = !shown.checked || undefined;
      store.edit({ scene: withPart(scene, { ...place, layer }, 'layer', (before) => ({ ...before, hidden })) });
    });
    const row = element('li', {}, shown, name);
    this.rows.push({ row, shown, name });
    part('layers').append(row);
  }

  private show(): void {
    const { scene, place } = this.store.state;
    const { layers } = this.panel;
    while (this.rows.length < layers.length) this.addRow();
    this.rows.forEach(({ row, shown, name }, i) => {
      const layer = layers.at(i);
      row.hidden = !layer;
      if (!layer) return;
      const style = layer.style ?? this.painter.details?.layers.at(place.panel)?.at(i)?.style;
      const text = `${i + 1}. ${[nameOf(layer), style, layer.where].flat().filter(Boolean).join(' · ')}`;
      shown.checked = !layer.hidden;
      if (name.textContent !== text) name.textContent = text;
      name.ariaPressed = String(i === place.layer);
    });
    this.panels.length = scene.panels.length;
    scene.panels.forEach(({ title }, i) => {
      const text = `Panel ${i + 1}${typeof title === 'string' ? `: ${title}` : ''}`;
      if (this.panels.options[i].textContent !== text) this.panels.options[i].text = text;
    });
    this.panels.selectedIndex = place.panel;
    for (const [name, act] of Object.entries(ACTIONS)) {
      part(`layer-${name}`, 'button').disabled = !act(layers, place.layer);
      part(`panel-${name}`, 'button').disabled = !act(scene.panels, place.panel);
    }
  }
}
