import { Client } from '../client/client.ts';
import type { HttpOptions } from '../client/http.ts';
import type { LogEvent } from '../protocol/types.ts';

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
