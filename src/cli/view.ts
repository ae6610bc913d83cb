import { once } from 'node:events';
import { describeFlags } from '../resolve/flags.js';
import { serveViewer } from '../viewer/server.js';
import { Subject } from '../viewer/subject.js';
import { hasBrowser, openBrowser, tunnelAdvice } from './browser.js';
import type { ViewerFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { withWgslRenderer } from './render.js';
import { withRenderer } from './renderer.js';
import { notice, print } from './text.js';

export async function view(given: ViewerFlags): Promise<ExitStatus> {
  const flags = withWgslRenderer({ ...given, check: undefined }, await describeFlags(given));
  return withRenderer(flags, async (open) => {
    const renderer = await open();
    const subject = await Subject.open(flags, renderer);
    const server = await serveViewer(subject, renderer, flags.port ?? 0);
    const signals = ['SIGINT', 'SIGTERM'] as const;
    for (const signal of signals) process.removeAllListeners(signal);
    const stopping = Promise.race(signals.map((signal) => once(process, signal)));
    print(server.url.href);
    if (!hasBrowser()) notice(tunnelAdvice(server.url));
    else if (flags.open !== false) openBrowser(server.url, () => notice(tunnelAdvice(server.url)));
    notice('Ctrl-C ends it.');
    await stopping;
    await server.close();
    return EXIT.done;
  });
}
