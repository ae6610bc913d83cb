/**
 * Keeps Dawn's harmless warnings out of a command's stderr. The library never does this, since that stream is its
 * host's.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sendNoticesTo } from './text.js';

const HARMLESS = '^(Warning: |WARNING: lavapipe|MESA|libEGL| - While| +at .*dawn/src|$)';

/**
 * Dawn writes straight to descriptor 2, and Node cannot copy a descriptor. So a shell holds the real stderr and passes
 * on Flurry's messages, and descriptor 2 becomes a file. Once this process has ended, even by a crash, the shell prints
 * whatever else is in that file. Call the result at the end, to wait for it.
 */
export function silenceDawn(): (() => Promise<unknown>) | undefined {
  const path = join(tmpdir(), `flurry-${process.pid}-${Math.random().toString(16).slice(2)}.log`);
  let log: number;
  try {
    log = openSync(path, 'wx+', 0o600);
  } catch {
    return undefined;
  }
  // The shell has a process group of its own, so that Ctrl-C leaves it to pass on the last message.
  const relay = spawn('sh', ['-c', 'cat; grep -Eav "$0" <&3', HARMLESS], {
    stdio: ['pipe', 2, 'ignore', log],
    detached: true,
  });
  relay.on('error', () => undefined);
  const { stdin } = relay;
  if (relay.pid !== undefined && stdin) {
    // Node has a descriptor of its own for a terminal.
    if (!process.stderr.isTTY) sendNoticesTo(stdin.on('error', () => undefined));
    closeSync(2);
    openSync(path, 'a');
  }
  rmSync(path);
  closeSync(log);
  const ended = once(relay, 'close').catch(() => undefined);
  return () => {
    stdin?.end();
    return ended;
  };
}
