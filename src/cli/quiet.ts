/** Keeps Dawn's own warnings out of a quiet command's stderr. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { sendNoticesTo } from './text.js';

/**
 * Dawn writes straight to descriptor 2, and Node cannot copy a descriptor. So a `cat` holds the real stderr for
 * Flurry's messages, and descriptor 2 becomes /dev/null. Call the result at the end, to wait for what `cat` has yet to write.
 */
export function silenceDawn(): (() => Promise<unknown>) | undefined {
  // In a group of its own, so that Ctrl-C leaves it to pass on the last message.
  const relay =
    process.platform === 'linux' ? spawn('cat', { stdio: ['pipe', 2, 'ignore'], detached: true }) : undefined;
  relay?.on('error', () => undefined);
  if (relay?.pid === undefined || !relay.stdin) return undefined;
  const { stdin } = relay;
  const ended = once(relay, 'close');
  sendNoticesTo(stdin.on('error', () => undefined));
  closeSync(2);
  openSync('/dev/null', 'w');
  return () => (stdin.end(), ended);
}
