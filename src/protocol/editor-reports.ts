/** What `panelog transcript … --json` prints. docs/editor.md sends its readers here. */
import type { ErrorResponse } from './responses.ts';

/** In the order in which `clean` runs them. */
export const OPERATION_NAMES = [
  'progress',
  'snapshots',
  'sidechains',
  'tangents',
  'retries',
  'reads',
  'images',
  'separators',
  'outputs',
] as const;

export type OperationName = (typeof OPERATION_NAMES)[number];

/** Bytes on disk, and estimated tokens of the model's context. One can fall while the other does not. */
export interface Size {
  bytes: number;
  tokens: number;
}

export interface Effect {
  entries_removed: number;
  entries_changed: number;
  /** Entries that were pointed at a surviving ancestor. */
  parents_repaired: number;
  bytes_before: number;
  bytes_after: number;
  saving: Size;
}

export interface OperationReport extends Effect {
  name: OperationName;
  /** How many it found, and of what: "3", "stale reads". */
  count: number;
  unit: string;
  /** A sentence that says what is given up. */
  cost: string;
}

interface Subject {
  file: string;
  /** The pid of the agent that has this conversation open. Only `clean --live` and `undo --live` write then. */
  agent_pid: number | null;
}

/** `analyze` */
export interface AnalyzeReport extends Subject {
  bytes: number;
  entries: number;
  /** As the model last reported it, or else estimated. */
  context_tokens: number;
  /** Where bytes and estimated tokens go, largest first. */
  categories: (Size & { name: string })[];
  /** The largest entries, to pick from for `delete`. */
  largest: (Size & { line: number; uuid: string | null; category: string })[];
  /** What each would do if it ran alone. */
  operations: OperationReport[];
  /** What `clean` would save, and what `clean --live` would. */
  saving: Size;
  live_saving: Size;
  /** The backup that `undo` would restore. */
  backup: string | null;
}

export interface WriteReport extends Subject {
  dry_run: boolean;
  /** False when there was nothing to do, and in a dry run. */
  written: boolean;
  /** Where the file as it was is kept. */
  backup: string | null;
  /** Lines that the agent wrote to the old file as it was replaced. They were appended, perhaps out of order. */
  late_lines: number;
}

/** `clean` */
export interface CleanReport extends WriteReport, Effect {
  operations: OperationReport[];
}

/** `delete` */
export interface DeleteReport extends WriteReport, Effect {
  /** The lines removed or changed, the other half of each tool call included. */
  lines: number[];
}

type FaultKind =
  | 'malformed'
  | 'duplicate_uuid'
  | 'filter_block'
  | 'oversized_image'
  | 'media_type_mismatch'
  | 'image_dimensions'
  | 'unreadable_image'
  | 'unreadable_pdf'
  | 'too_many_images'
  | 'too_many_pages'
  | 'request_too_large'
  | 'lone_surrogate'
  | 'empty_text'
  | 'invalid_thinking'
  | 'invalid_block'
  | 'invalid_call'
  | 'invalid_result'
  | 'invalid_tool_id'
  | 'duplicate_tool_id'
  | 'misplaced_result'
  | 'synthetic_reply'
  | 'orphaned_result'
  | 'unanswered_call'
  | 'chain_missing_parent'
  | 'chain_cycle'
  | 'chain_bad_start';

export interface Fault {
  kind: FaultKind;
  /** Counted from 1. */
  line: number;
  message: string;
  /** What `repair` does about it; null when it is left as it is. */
  fix: string | null;
}

/** `diagnose` */
export interface DiagnoseReport extends Subject {
  faults: Fault[];
}

/** `repair` */
export interface RepairReport extends WriteReport, Effect {
  faults: Fault[];
}

/** `undo` */
export interface UndoReport extends WriteReport {
  /** The backup that was put back. */
  restored: string;
  bytes_before: number;
  bytes_after: number;
  /** Lines appended since that backup, all kept. */
  kept_lines: number;
}

export type EditorErrorCode =
  | 'not_found'
  | 'not_a_transcript'
  | 'too_large'
  | 'agent_running'
  | 'not_idle'
  | 'race_detected'
  | 'in_use'
  | 'no_backup'
  | 'changed_since_backup'
  | 'unsafe_edit'
  | 'write_failed'
  | 'failed';

/** Printed in place of a report, with exit code 1. The message also goes to stderr. */
export interface EditorFailure extends ErrorResponse {
  error: { code: EditorErrorCode; message: string };
}
