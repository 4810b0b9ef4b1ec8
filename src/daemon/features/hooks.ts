import { once } from 'node:events';
import { type HookHost, HookService } from '../../hooks/hook-service.ts';
import { promptRoutes } from '../../server/routes/prompts.ts';
import { within } from '../../util/deadline.ts';
import type { Daemon, Feature } from '../feature.ts';

const TMUX_PATIENCE_MS = 1000;

export const hooks: Feature = (daemon) => {
  const { watcher, store, agents } = daemon;
  const hidden = new Set<string>();
  const service = new HookService(hostOf(daemon, hidden));
  const optionsKnown = once(watcher, 'settings');

  agents.onPrompts((paneId, prompts) => service.notePrompts(paneId, prompts));
  watcher.on('settings', () => service.publishMutes());
  watcher.on('wipeAll', () => service.forgetAll());
  watcher.on('wipe', (paneId) => {
    if (watcher.isHidden(paneId)) hidden.add(paneId);
    service.publishMutes();
    void service.forget(paneId);
  });
  // A pane that is watched again shows up in the store.
  store.subscribe(() => {
    for (const paneId of hidden) if (!watcher.isHidden(paneId) && hidden.delete(paneId)) service.publishMutes();
  });

  return {
    routes: promptRoutes(watcher, service),
    start: () => optionsKnown.then(() => service.start()),
    stop: () => service.stop(),
  };
};

function hostOf({ watcher, store, agents, log, server, stateFolder }: Daemon, hidden: Set<string>): HookHost {
  return {
    stateFolder,
    server,
    async catchUp() {
      if (!store.isStale) await within(TMUX_PATIENCE_MS, watcher.sweep());
    },
    recordsPrompts: () => watcher.settings.recordPrompts,
    hiddenPanes: () => [...hidden].filter((paneId) => watcher.isHidden(paneId)),
    hasPane: (paneId) => watcher.get(paneId) !== undefined,
    forgottenAt: (paneId) => watcher.get(paneId)?.forgottenAt ?? null,
    onSession: (paneId, record) => agents.setSession(paneId, record),
    onEvent: (paneId, event, historical) => agents.report(paneId, event, historical),
    logError: (message) => log.write(message),
  };
}
