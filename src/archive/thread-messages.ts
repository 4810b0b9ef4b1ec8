import type { Refusal } from '../protocol/refusal.ts';
import type { LogChanges } from './changes.ts';
import type { ForgetScope } from './erase.ts';
import type { FaultKind } from './faults.ts';
import type { ArchiveOperation } from './operations.ts';

export type ThreadRequest = { id: number } & (
  | { type: 'ask'; name: ArchiveOperation; values: unknown[]; hasSignal: boolean }
  | { type: 'write'; logs: LogChanges[] }
  | { type: 'forget'; scope: ForgetScope }
  | { type: 'abort' }
);

export type ThreadMessage =
  | { type: 'result'; id: number; result: unknown }
  | { type: 'fault'; id: number; kind: FaultKind; detail: unknown }
  | ({ type: 'refusal'; id: number } & Pick<Refusal, 'status' | 'code' | 'message'>)
  | { type: 'set aside'; path: string };
