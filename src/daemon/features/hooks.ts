import { once } from 'node:events';
import { type HookHost, HookService } from '../../hooks/hook-service.ts';
import { promptRoutes } from '../../server/routes/prompts.ts';
import { within } from '../../util/deadline.ts';
import type { Daemon, Feature } from '../feature.ts';

const TMUX_PATIENCE_MS = 1000;

export const hooks: Feature = (daemon) => {
  const { watcher, store, agents } = daemon;
  const service = new HookService(hostOf(daemon));
  const optionsKnown = once(watcher, 'settings');

  agents.onPrompts((paneId, prompts) => service.notePrompts(paneId, prompts));
  watcher.on('settings', () => service.publishMutes());
  watcher.forgetter.on('wipeAll', () => service.forgetAll());
  watcher.forgetter.on('wipe', (paneId) => {
    service.publishMutes();
    return service.forget(paneId);
  });
  // A pane leaves the store when it is no longer watched, and shows up there when it is again.
  void optionsKnown.then(() => store.subscribe(() => service.publishMutes()));

  return {
    routes: promptRoutes(watcher, service),
    start: () => optionsKnown.then(() => service.start()),
    stop: () => service.stop(),
  };
};

function hostOf({ watcher, store, agents, log, server, stateFolder }: Daemon): HookHost {
  return {
    stateFolder,
    server,
    async catchUp() {
      if (!store.isStale) await within(TMUX_PATIENCE_MS, watcher.sweep());
    },
    recordsPrompts: () => watcher.settings.recordPrompts,
    hiddenPanes: () => watcher.unwatched,
    hasPane: (paneId) => watcher.get(paneId) !== undefined || watcher.unwatched.includes(paneId),
    forgottenAt: (paneId) => watcher.get(paneId)?.forgottenAt ?? null,
    onSession: (paneId, record) => agents.setSession(paneId, record),
    onEvent: (paneId, event, historical) => agents.report(paneId, event, historical),
    logError: (message) => log.write(message),
  };
}
