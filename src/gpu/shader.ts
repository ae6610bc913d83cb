/** Assembles a kernel from `.wgsl` files and remembers where each line came from. */
import { readFileSync } from 'node:fs';
import { packageFile } from '../core/package.js';

/** WGSL that is not a file of this package: generated declarations, or a user's code. */
export interface ShaderText {
  readonly name: string;
  readonly code: string;
}

/** What each `// #include <name>` stands for: text, or a path under wgsl/. */
export type Includes = Readonly<Record<string, ShaderText | string>>;

export interface Shader {
  readonly code: string;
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

export function assembleShader(root: ShaderText | string, includes: Includes): Shader {
  const lines: { text: string; name: string; line: number }[] = [];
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
  const ordered = [...lines.filter(isDirective), ...lines.filter((line) => !isDirective(line))];
  return {
    code: ordered.map(({ text }) => text).join('\n'),
    origin: (line) => ordered[Math.min(Math.max(line, 1), ordered.length) - 1],
  };
}
