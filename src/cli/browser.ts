/** Gets a URL in front of the user. */
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { scratchFile } from '../formats/files.js';

const OPENERS: Partial<Record<string, string>> = { darwin: 'open', win32: 'explorer' };

export function hasBrowser({ SSH_CONNECTION, DISPLAY, WAYLAND_DISPLAY } = process.env): boolean {
  return !SSH_CONNECTION && (process.platform in OPENERS || Boolean(DISPLAY || WAYLAND_DISPLAY));
}

export function tunnelAdvice({ port }: URL): string {
  const user = process.env.USER ?? process.env.LOGNAME ?? (process.platform === 'win32' ? userInfo().username : 'USER');
  return `From another machine, first run this there (add -J LOGIN_NODE to reach a cluster's node):\n  ssh -L ${port}:127.0.0.1:${port} -N ${user}@${hostname()}`;
}

/** Opens the URL through a file that only this user can read, since any user can see a program's arguments. */
export function openBrowser(url: URL, onFailure: () => void): void {
  const path = scratchFile('.html');
  writeFileSync(path, `<!doctype html><meta http-equiv="refresh" content="0; url=${url.href}">`, {
    mode: 0o600,
    flag: 'wx',
  });
  spawn(OPENERS[process.platform] ?? 'xdg-open', [path], { stdio: 'ignore', detached: true })
    .on('error', onFailure)
    .unref();
}
