import { historyRoutes } from '../../server/routes/history.ts';
import { archiveNoticeFile } from '../../state/archive-notice.ts';
import { announce } from '../../tmux/announce.ts';
import type { Listing } from '../../tmux/listing.ts';
import type { Daemon, Feature } from '../feature.ts';

const NOTICE = 'pane output is now kept on disk. To stop: set -g @panelog-archive off';

export const history: Feature = (daemon) => {
  const { archiver, watcher, onError } = daemon;
  // The notice counts as given only when a client is there to show it.
  watcher.on('listing', function sayWhenAttached({ clients, settings }: Listing): void {
    if (!settings.isArchiveOn || clients.length === 0) return;
    watcher.off('listing', sayWhenAttached);
    sayOnceThatOutputIsKept(daemon).catch(onError);
  });
  return { routes: historyRoutes(archiver, watcher) };
};

async function sayOnceThatOutputIsKept({ socket, stateFolder, log }: Daemon): Promise<void> {
  const file = archiveNoticeFile(stateFolder);
  if (await file.read()) return;
  await announce(socket, NOTICE);
  log.write(NOTICE);
  await file.write({ at: Date.now() });
}
