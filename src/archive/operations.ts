import type { LogChanges } from './changes.ts';
import type { Database } from './database.ts';
import { type ForgetScope, shrink } from './erase.ts';
import { findEvents } from './find.ts';
import { listProjects } from './folders.ts';
import { diffEvent, openEvent } from './open.ts';
import { closedPanes, eventsBefore, forgottenAmong, loadLog, settleLogs, unreadFailures } from './pane-logs.ts';
import { enforceLimits } from './retention.ts';
import { archiveStatus, verifyArchive } from './status.ts';

/** All that can be asked of an archive. Each takes the database first. */
export const OPERATIONS = {
  find: findEvents,
  open: openEvent,
  diff: diffEvent,
  projects: listProjects,
  status: archiveStatus,
  verify: verifyArchive,
  loadLog,
  closedPanes,
  eventsBefore,
  unreadFailures,
  forgottenAmong,
  settleLogs,
  enforceLimits,
  shrink,
};

type Operations = typeof OPERATIONS;
export type ArchiveOperation = keyof Operations;
export type ArgumentsOf<Name extends ArchiveOperation> =
  Parameters<Operations[Name]> extends [Database, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends ArchiveOperation> = Awaited<ReturnType<Operations[Name]>>;

/** The archive as one tmux server's daemon reads it. */
export interface ServerArchive extends Pick<Archive, 'ask'> {
  readonly server: string;
}

/** An archive, in this thread or another. A failure is a `Refusal`. */
export interface Archive {
  ask<Name extends ArchiveOperation>(name: Name, ...values: ArgumentsOf<Name>): Promise<ResultOf<Name>>;
  write(logs: LogChanges[]): Promise<void>;
  /** Leaves no byte of some events, and gives how many there were. To forget all, it removes the files uncounted. */
  forget(scope: ForgetScope): Promise<number>;
}
