import type { LogChanges } from './changes.ts';
import type { Database } from './database.ts';
import { forget } from './erase.ts';
import { findEvents } from './find.ts';
import { listProjects } from './folders.ts';
import { diffEvent, openEvent } from './open.ts';
import { enforceLimits } from './retention.ts';

/** All that can be asked of an archive. Each takes the database first. */
export const OPERATIONS = {
  find: findEvents,
  open: openEvent,
  diff: diffEvent,
  projects: listProjects,
  forget,
  enforceLimits,
};

type Operations = typeof OPERATIONS;
export type OperationName = keyof Operations;
export type ArgumentsOf<Name extends OperationName> =
  Parameters<Operations[Name]> extends [Database, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]>>;

/** An archive, in this thread or another. A failure is a `Refusal`. */
export interface Archive {
  ask<Name extends OperationName>(name: Name, ...values: ArgumentsOf<Name>): Promise<ResultOf<Name>>;
  write(logs: LogChanges[]): Promise<void>;
}
