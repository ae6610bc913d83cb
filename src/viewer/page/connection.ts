/** Asks the server, and notices when it stops answering or has news of a file. */
import type { AboutViewer, DrawAnswer, News, PictureRequest } from '../protocol.js';

const NEWS_MS = 400;
const PATIENCE_MS = 4000;

/** An error that the server answered with, as against giving no answer. */
export class Refused extends Error {}

async function ask(route: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const post = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(new URL(route, import.meta.url), { ...post, signal });
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: string };
  throw response.status === 403 ? new Error(error) : new Refused(error);
}

export async function askJson<T>(route: string, body?: object, signal?: AbortSignal): Promise<T> {
  return (await (await ask(route, body, signal)).json()) as T;
}

export async function askPicture(
  route: 'draw' | 'export',
  request: PictureRequest & Readonly<Record<string, unknown>>,
  signal?: AbortSignal,
): Promise<{ answer: DrawAnswer; png: Blob }> {
  const bytes = await (await ask(route, request, signal)).arrayBuffer();
  const end = 4 + new DataView(bytes).getUint32(0);
  return {
    answer: JSON.parse(new TextDecoder().decode(bytes.slice(4, end))) as DrawAnswer,
    png: new Blob([new Uint8Array(bytes, end)], { type: 'image/png' }),
  };
}

export function delay(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    window.setTimeout(resolve, milliseconds);
    signal?.addEventListener('abort', () => resolve());
  });
}

export interface NewsListener {
  lost(): void;
  answered(news: News): void;
  changed(about: AboutViewer): void;
}

export async function followNews(first: News, listener: NewsListener): Promise<never> {
  let { revision } = first;
  for (;;) {
    await delay(NEWS_MS);
    try {
      const news = await askJson<News>('news', undefined, AbortSignal.timeout(PATIENCE_MS));
      if (news.revision !== revision)
        listener.changed(await askJson<AboutViewer>('about', undefined, AbortSignal.timeout(PATIENCE_MS)));
      ({ revision } = news);
      listener.answered(news);
    } catch {
      listener.lost();
    }
  }
}
