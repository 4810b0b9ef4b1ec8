import type { PaneStore } from '../log/pane-store.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { within } from '../util/deadline.ts';
import type { Watcher } from './watcher.ts';

const PATIENCE_MS = 3000;

/** Every pane, once those still in bootstrap have had a moment: a command may have started the daemon to ask. */
export async function settledPanes(watcher: Watcher, store: PaneStore): Promise<WatchedPane[]> {
  const unread = watcher.panes.filter(({ history, record }) => !history && !record.isClosed && !store.isStale);
  const bootstraps = Promise.all(unread.map((pane) => pane.whenRead()));
  if (unread.length > 0) await within(PATIENCE_MS, bootstraps);
  return watcher.panes;
}
