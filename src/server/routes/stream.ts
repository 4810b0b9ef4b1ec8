import { setMaxListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, Hono } from 'hono';
import type { JournalEntry } from '../../log/journal.ts';
import type { PaneStore } from '../../log/pane-store.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { HEARTBEAT_MS } from '../../protocol/responses.ts';
import { parsePaneId } from '../../watch/watcher.ts';
import type { Access } from '../access.ts';

const MAX_READERS = 1000;
/** A reader this far behind is dropped. It resumes from its cursor, or is told to start again. */
const MAX_BACKLOG_BYTES = 2 * 1024 * 1024;
const LONG_POLL_MS = 25_000;

const STREAM_HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
  'x-content-type-options': 'nosniff',
};

export function streamRoutes(store: PaneStore, access: Access): Hono {
  let readers = 0;

  /** Passes on new entries until `end` is called, which it also is when the response closes or the token changes. */
  const follow = (context: Context, onEntries: (entries: readonly JournalEntry[]) => void, onEnd: () => void) => {
    if (readers >= MAX_READERS) throw new Refusal(429, 'too_many_readers', `There are already ${MAX_READERS} readers.`);
    readers++;
    const { revoked } = access;
    const response = responseOf(context);
    const paneId = paneFilter(context);
    const following = paneId ? { paneId, isViewing: context.req.query('background') !== '1' } : undefined;
    const unsubscribe = store.subscribe((_, entries) => onEntries(entries), following);
    const end = (): void => {
      revoked.removeEventListener('abort', end);
      response.off('close', end);
      unsubscribe();
      onEnd();
    };
    setMaxListeners(MAX_READERS, revoked);
    revoked.addEventListener('abort', end);
    response.once('close', end).once('close', () => readers--);
    return end;
  };

  const missedSince = (cursor: string | undefined): JournalEntry[] => {
    store.flush();
    return cursor ? store.journal.since(cursor) : [];
  };
  const status = (): JournalEntry => store.journal.entryFor({ type: 'status', data: { stale: store.isStale } });

  // It writes to Node's response itself: with hundreds of readers, a web stream apiece is most of the cost.
  const stream = (context: Context): Response => {
    const pane = paneFilter(context);
    const missed = missedSince(context.req.header('last-event-id') || context.req.query('cursor'));
    const response = responseOf(context);
    const write = (text: string): void => {
      if (response.writableLength > MAX_BACKLOG_BYTES) response.socket?.resetAndDestroy();
      else if (text !== '') response.write(text);
    };
    follow(
      context,
      (entries) => write(toFrames(entries, pane)),
      () => {
        clearInterval(heartbeat);
        response.end();
      },
    );
    const heartbeat = setInterval(() => write(':\n\n'), HEARTBEAT_MS);
    response.writeHead(200, STREAM_HEADERS);
    write(`:\n\n${toFrames([...missed, status()], pane)}`);
    return RESPONSE_ALREADY_SENT;
  };

  const poll = async (context: Context): Promise<Response> => {
    const pane = paneFilter(context);
    const cursor = context.req.query('cursor');
    const entries = cursor ? wanted(missedSince(cursor), pane) : [...missedSince(undefined), status()];
    let reached = store.journal.cursor;
    if (entries.length === 0) {
      await new Promise<void>((resolve) => {
        const take = (fresh: readonly JournalEntry[]): void => {
          entries.push(...wanted(fresh, pane));
          reached = store.journal.cursor;
          if (entries.length > 0) end();
        };
        const end = follow(context, take, () => {
          clearTimeout(timer);
          resolve();
        });
        const timer = setTimeout(end, LONG_POLL_MS);
      });
    }
    const messages = entries.map(({ type, json }) => `{"type":"${type}","data":${json}}`);
    return context.body(`{"cursor":"${reached}","messages":[${messages.join()}]}`, 200, {
      'content-type': 'application/json',
    });
  };

  return new Hono().on(['GET', 'POST'], '/stream', stream).get('/poll', poll);
}

function responseOf(context: Context): ServerResponse {
  return (context.env as HttpBindings).outgoing;
}

/** The pane whose `event` messages a reader wants; undefined for all. */
function paneFilter(context: Context): string | undefined {
  const pane = context.req.query('pane');
  if (!pane) return undefined;
  return pane === 'none' ? pane : parsePaneId(pane);
}

function wanted(entries: readonly JournalEntry[], pane: string | undefined): JournalEntry[] {
  return entries.filter(({ eventOf }) => pane === undefined || eventOf === null || eventOf === pane);
}

function toFrames(entries: readonly JournalEntry[], pane: string | undefined): string {
  return wanted(entries, pane)
    .map(({ cursor, type, json }) => `id: ${cursor}\nevent: ${type}\ndata: ${json}\n\n`)
    .join('');
}
