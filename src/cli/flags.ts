/** Turns declared options into commander's flags, and gathers their values by layer. */
import { InvalidArgumentError, Option as Flag, type Command } from 'commander';
import { didYouMean } from '../core/suggest.js';
import { describeOption, spellFlag, Sweep, sweepEnds, type Option } from '../options/option.js';
import { SWITCH } from '../options/types.js';
import { LAYER_KEYS } from '../resolve/keys.js';
import type { OptionGroups } from './commands.js';

type Values = Record<string, unknown>;

/** The values of each command's flags: those for the whole scene, and those that follow each --layer. */
const gathered = new WeakMap<Command, { outer: Values; layers: Values[] }>();

/**
 * Reads A:B as a sweep if both ends are valid. A colon may also stand in a date, in a column's name, or within one
 * value.
 */
function sweepIn(text: string, { type }: Option): Sweep | undefined {
  const ends = sweepEnds(text);
  if (!ends) return undefined;
  const [from, to] = ends.map((end) => type.parse?.(end));
  return type.accepts(from) && type.accepts(to) ? new Sweep([from, to]) : undefined;
}

function flagFor(name: string, option: Option): Flag {
  const { type, conflicts = [], isRequired = false, canMove } = option;
  // The keys of a layer are checked for conflicts layer by layer, once they are a description.
  const flag = new Flag(spellFlag(name, option), describeOption(option))
    .conflicts(name in LAYER_KEYS && !conflicts.includes('input') ? [] : [...conflicts])
    .makeOptionMandatory(isRequired);
  const { parse } = type;
  if (!parse) return flag;
  return flag.argParser((text) => {
    const parsed = (canMove ? sweepIn(text, option) : undefined) ?? parse(text);
    if (parsed instanceof Sweep || type.accepts(parsed)) return parsed;
    throw new InvalidArgumentError(
      `It must be ${type.expected}${canMove ? ', or A:B from the first frame to the last' : ''}.${didYouMean(text, type.choices ?? [])}`,
    );
  });
}

function addFlag(command: Command, name: string, option: Option): void {
  const flag = flagFor(name, option);
  const { outer, layers } = gathered.get(command) ?? { outer: {}, layers: [] };

  function gatherValue(): void {
    const values = (name in LAYER_KEYS ? layers.at(-1) : undefined) ?? outer;
    const value: unknown = command.getOptionValue(name);
    if (option.isRepeatable) {
      values[name] = [...((values[name] ?? []) as unknown[]), value];
      return;
    }
    const isSameSwitch = typeof value === 'boolean' && value === values[name];
    if (name in values && !isSameSwitch)
      command.error(
        `error: --${flag.name().replace(/^no-/, '')} is given twice${values === outer ? '' : ' in one layer'}, and takes one value`,
      );
    values[name] = value;
  }

  const startLayer = () => layers.push({});
  command.addOption(flag).on(`option:${flag.name()}`, name === 'layer' ? startLayer : gatherValue);
}

export function addFlags(command: Command, groups: OptionGroups): Command {
  gathered.set(command, { outer: {}, layers: [] });
  for (const [heading, options] of Object.entries(groups)) {
    command.optionsGroup(`${heading}:`);
    for (const [name, option] of Object.entries(options)) {
      if (option.help) addFlag(command, name, option);
      if (option.opposite)
        addFlag(command, name, { ...option, type: SWITCH, value: undefined, help: option.opposite, default: true });
    }
  }
  return command;
}

/** Returns the flags that were typed. A layer's flags that follow a --layer are in `layers`. */
export function flagsOf(command: Command): object {
  const { outer, layers = [] } = gathered.get(command) ?? {};
  return { ...outer, ...(layers.length > 0 && { layers }) };
}
