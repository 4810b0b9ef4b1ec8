import { Client } from '../client/client.ts';
import type { HttpOptions } from '../client/http.ts';
import { plainText } from '../log/text.ts';
import type { LogEvent } from '../log/types.ts';

const KIND_WIDTH = 8;
const NO_TIME = 'earlier ';

export function formatEvent({ ts, kind, text, meta }: LogEvent): string {
  const time = ts === null ? NO_TIME : new Date(ts).toTimeString().slice(0, NO_TIME.length);
  const notes = [
    meta?.running && 'running',
    meta?.exit_code !== undefined && `exit ${meta.exit_code}`,
    meta?.duration_ms !== undefined && `${(meta.duration_ms / 1000).toFixed(1)} s`,
    meta?.options?.join(' / '),
  ].filter(Boolean);
  const lead = `${time}  ${kind.padEnd(KIND_WIDTH)}  `;
  const body = plainText(notes.length > 0 ? `${text}  (${notes.join(', ')})` : text);
  return lead + body.replaceAll('\n', `\n${' '.repeat(lead.length)}`);
}

/** Prints the log and then each change to it, across reconnections, until the pane closes. */
export function followLog(daemon: HttpOptions, paneId: string, print: (event: LogEvent) => void): Promise<void> {
  const client = new Client(daemon);
  const feed = client.openFeed(paneId);
  let printed = { logId: '', seq: 0 };

  return new Promise<void>((resolve, reject) => {
    const check = (): void => {
      const since = feed.logId === printed.logId ? printed.seq : 0;
      const fresh = feed.events.filter(({ seq }) => seq > since);
      for (const event of fresh) print(event);
      printed = { logId: feed.logId, seq: fresh.reduce((newest, { seq }) => Math.max(newest, seq), since) };

      if (client.liveness === 'unpaired') reject(new Error('The token was rotated.'));
      if (client.isReady && feed.logId !== '' && client.panes.get(paneId)?.closed !== false) resolve();
    };
    feed.subscribe(check);
    client.subscribe(check);
    client.start();
  }).finally(() => client.stop());
}
