import type { Hono } from 'hono';
import type { PaneStore } from '../log/pane-store.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import type { CappedLog } from '../state/capped-log.ts';
import type { ServerIdentity } from '../tmux/listing.ts';
import type { Archiver } from '../watch/archiver.ts';
import type { Watcher } from '../watch/watcher.ts';

/** The running daemon, as its features see it. */
export interface Daemon {
  socket: string;
  server: ServerIdentity;
  stateFolder: string;
  store: PaneStore;
  watcher: Watcher;
  agents: AgentPanes;
  archiver: Archiver;
  log: CappedLog;
  /** Logs a failure that nothing else will report. */
  onError(error: unknown): void;
}

export interface Attachment {
  /** Mounted under /api, behind the token. */
  routes?: Hono;
  /** Called once the panes are listed. */
  start?(): Promise<void> | void;
  stop?(): Promise<void> | void;
}

/** Called before the watcher starts, so that it misses none of the watcher's events. */
export type Feature = (daemon: Daemon) => Attachment;
