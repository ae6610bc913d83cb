import { COMMAND_FLAGS } from '../../src/cli/commands.js';
import { describeOption, spellFlag } from '../../src/options/option.js';

// The manual's table of options, made from their declarations.
export const REFERENCE_PAGE = 'docs/options.md';

const INTRODUCTION = `# Options

Every flag of every command. In a [scene file](scenes.md) and in the [library](library.md) an option has its flag's name in camel case, such as \`colorScale\`, and
\`--no-antialias\` is \`antialias: false\`. \`npm run reference\` writes this page from \`src/options/\`.
`;

export function referencePage() {
  const headings = new Map();
  for (const [command, groups] of Object.entries(COMMAND_FLAGS)) {
    for (const [heading, options] of Object.entries(groups)) {
      const { commands = [] } = headings.get(options) ?? {};
      headings.set(options, {
        heading,
        commands: [...commands, command === 'render' ? '`render`' : `\`render ${command}\``],
      });
    }
  }
  const cell = (text) => text.replaceAll('|', '\\|');
  const sections = [...headings].map(([options, { heading, commands }]) => {
    const rows = Object.entries(options)
      .filter(([, option]) => option.help)
      .flatMap(([name, option]) => [
        [name, option],
        ...(option.opposite ? [[name, { ...option, value: undefined, help: option.opposite, default: true }]] : []),
      ])
      .map(
        ([name, option]) =>
          `| \`${cell(spellFlag(name, option))}\` | ${cell(describeOption(option))}${option.canMove ? '; can move' : ''} |\n`,
      );
    const title = heading === 'Options' ? commands[0] : `${heading}\n\nFor ${commands.join(', ')}.`;
    return `## ${title}\n\n| Flag | Meaning |\n| --- | --- |\n${rows.join('')}`;
  });
  return [INTRODUCTION, ...sections].join('\n');
}
