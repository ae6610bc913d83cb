/** Assembles a kernel from `.wgsl` files and remembers where each line came from. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../core/package.js';

/** WGSL that is not a file of this package: generated declarations, or a user's code. */
export interface ShaderText {
  readonly name: string;
  readonly code: string;
}

/** What each `// #include <name>` stands for: text, or a path under wgsl/. */
export type Includes = Readonly<Record<string, ShaderText | string>>;

/** A user's part in a kernel. */
export interface UserCode extends ShaderText {
  /** The code's directives must open the shader. They are blank in `code`, so both keep their lines and columns. */
  readonly directives: string;
  /** The names in the kernel that the user's code may use. */
  readonly shared: readonly string[];
  /** The values of its overrides. */
  readonly constants: Readonly<Record<string, number>>;
}

export interface Shader {
  readonly code: string;
  /** The suffix that hides the kernel's names from a user's code. */
  readonly suffix: string;
  /** The file and line of a 1-based line of `code`. */
  origin(line: number): { name: string; line: number };
}

const INCLUDE = /^\/\/ #include (?:"(.+)"|<(.+)>)\s*$/;

const files = new Map<string, string>();

function packagedCode(name: string): string {
  const code = files.get(name) ?? readFileSync(packageFile(name), 'utf8');
  files.set(name, code);
  return code;
}

interface Line {
  readonly text: string;
  readonly name: string;
  readonly line: number;
}

const DECLARATION = /^(?:@.*?)?\b(?:fn|struct|const|alias|override|var(?:<[^>]*>)?) (\w+)/;

function linesOf({ name, code }: ShaderText): Line[] {
  return code.split(/\r?\n/).map((text, index) => ({ text, name, line: index + 1 }));
}

/**
 * Joins a user's code to a kernel whose names get `suffix`. The user's comes last, so that an open brace is reported in
 * it.
 */
function withUserCode(lines: readonly Line[], user: UserCode, suffix: string): Line[] {
  const declared = lines.flatMap(({ text }) => DECLARATION.exec(text)?.[1] ?? []);
  const hidden = new RegExp(`\\b(?:${declared.filter((name) => !user.shared.includes(name)).join('|')})\\b`, 'g');
  return [
    ...linesOf({ ...user, code: user.directives }),
    ...lines.map((line) => ({ ...line, text: line.text.replace(hidden, `$&${suffix}`) })),
    ...linesOf(user),
  ];
}

export function assembleShader(root: ShaderText | string, includes: Includes, user?: UserCode): Shader {
  const lines: Line[] = [];
  const seen = new Set<ShaderText | string>();

  function append(source: ShaderText | string): void {
    if (seen.has(source)) return;
    seen.add(source);
    const packaged = typeof source === 'string';
    const name = packaged ? `wgsl/${source}` : source.name;
    const code = packaged ? packagedCode(name) : source.code;
    code.split(/\r?\n/).forEach((text, index) => {
      const match = packaged ? INCLUDE.exec(text) : null;
      if (!match) lines.push({ text, name, line: index + 1 });
      else if (match[1]) append(match[1]);
      else if (match[2] in includes) append(includes[match[2]]);
      else throw new Error(`${name}:${index + 1}: nothing was supplied for <${match[2]}>`);
    });
  }

  append(root);
  // WGSL wants its `enable` directives before every declaration, whichever file they are in.
  const isDirective = ({ text }: { text: string }) => text.startsWith('enable ');
  const kernelLines = [...lines.filter(isDirective), ...lines.filter((line) => !isDirective(line))];
  // The suffix is a digest of the user's code, so that code cannot contain it.
  const suffix = user ? `_${createHash('sha256').update(user.code).digest('hex').slice(0, 16)}` : '';
  const ordered = user ? withUserCode(kernelLines, user, suffix) : kernelLines;
  return {
    code: ordered.map(({ text }) => text).join('\n'),
    suffix,
    origin: (line) => ordered[Math.min(Math.max(line, 1), ordered.length) - 1],
  };
}
