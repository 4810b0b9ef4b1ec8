import { setTimeout as delay } from 'node:timers/promises';
import { historyRoutes } from '../../server/routes/history.ts';
import { archiveNoticeFile } from '../../state/archive-notice.ts';
import { announce } from '../../tmux/announce.ts';
import { runTmux } from '../../tmux/run.ts';
import type { Daemon, Feature } from '../feature.ts';

const NOTICE = 'pane output is now kept on disk. To stop: set -g @panelog-archive off';
/** The daemon often starts just before the first client attaches. A server that stays detached is seldom asked. */
const CLIENT_WAIT_MS = { first: 500, longest: 60_000, growth: 1.2 };

export const history: Feature = (daemon) => ({
  routes: historyRoutes(daemon.archiver, daemon.watcher),
  start: () => void sayOnceThatOutputIsKept(daemon).catch(daemon.onError),
});

/** It counts as said only when a client was there to show it. */
async function sayOnceThatOutputIsKept({ socket, stateFolder, watcher, log }: Daemon): Promise<void> {
  const file = archiveNoticeFile(stateFolder);
  if (await file.read()) return;
  for (let waitMs = CLIENT_WAIT_MS.first; ; waitMs = Math.min(CLIENT_WAIT_MS.longest, waitMs * CLIENT_WAIT_MS.growth)) {
    if (watcher.settings.isArchiveOn && (await runTmux(socket, [['list-clients']]).catch(() => ''))) break;
    await delay(waitMs, undefined, { ref: false });
  }
  await announce(socket, NOTICE);
  log.write(NOTICE);
  await file.write({ at: Date.now() });
}
