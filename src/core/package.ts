import { readFileSync } from 'node:fs';

/** A file of this package. The answer is the same from src/ and from dist/. */
export function packageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}

/** A module's URL for a worker, which runs compiled code whatever loader the main thread has. */
export function compiledFile(url: string): string {
  const [source, compiled] = ['src/', 'dist/'].map((folder) => packageFile(folder).href);
  return url.startsWith(source) ? compiled + url.slice(source.length).replace(/\.ts$/, '.js') : url;
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}
