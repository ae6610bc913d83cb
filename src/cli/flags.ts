/** Turns declared options into commander's flags. */
import { InvalidArgumentError, Option as Flag, type Command } from 'commander';
import { didYouMean } from '../core/suggest.js';
import { describeOption, spellFlag, type Option, type Options } from '../options/option.js';

function flagFor(name: string, option: Option): Flag {
  const { type, conflicts = [], isRequired = false, isRepeatable } = option;
  const flag = new Flag(spellFlag(name, option), describeOption(option))
    .conflicts([...conflicts])
    .makeOptionMandatory(isRequired);
  const { parse } = type;
  if (!parse) return flag;
  return flag.argParser((text, earlier: unknown) => {
    const parsed = parse(text);
    if (type.accepts(parsed)) return isRepeatable ? [...((earlier ?? []) as unknown[]), parsed] : parsed;
    throw new InvalidArgumentError(`It must be ${type.expected}.${didYouMean(text, type.choices ?? [])}`);
  });
}

/** `groups` holds options by their heading in the help. */
export function addFlags(command: Command, groups: Readonly<Record<string, Options>>): Command {
  for (const [heading, options] of Object.entries(groups)) {
    command.optionsGroup(`${heading}:`);
    for (const [name, option] of Object.entries(options)) {
      if (option.help) command.addOption(flagFor(name, option));
      if (option.opposite) command.addOption(flagFor(name, { ...option, help: option.opposite, default: true }));
    }
  }
  return command;
}
