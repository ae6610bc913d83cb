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
  /** The kernel's own names that it may use. */
  readonly shared: readonly string[];
  /** The values of its overrides. */
  readonly constants: Readonly<Record<string, number>>;
}

export interface Shader {
  readonly code: string;
  /** What hides the kernel's own names, at the end of each. */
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

/** The user's code comes last, so that a brace left open is reported in it. */
function withUserCode(lines: readonly Line[], user: UserCode, suffix: string): Line[] {
  const own = lines.flatMap(({ text }) => DECLARATION.exec(text)?.[1] ?? []);
  const hidden = new RegExp(`\\b(?:${own.filter((name) => !user.shared.includes(name)).join('|')})\\b`, 'g');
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
  const own = [...lines.filter(isDirective), ...lines.filter((line) => !isDirective(line))];
  // No code can spell a digest of itself.
  const suffix = user ? `_${createHash('sha256').update(user.code).digest('hex').slice(0, 16)}` : '';
  const ordered = user ? withUserCode(own, user, suffix) : own;
  return {
    code: ordered.map(({ text }) => text).join('\n'),
    suffix,
    origin: (line) => ordered[Math.min(Math.max(line, 1), ordered.length) - 1],
  };
}
