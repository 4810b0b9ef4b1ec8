import type { EventDraft } from '../protocol/types.ts';
import type { Advance } from './tracker.ts';

export const GAP_TEXT = {
  cleared: 'The screen was cleared. Anything printed just before that was not seen.',
  overrun: 'Output came faster than tmux keeps it. Some lines were not seen.',
  ambiguous: 'The output repeats itself, so some repeats may have been missed.',
  redrawn: 'The scrollback was redrawn. Some lines may have been missed.',
  respawned: 'The pane was respawned. Anything printed just before that was not seen.',
  restarted: 'panelog was not running. Some lines may have been missed.',
  forgotten: 'Something that could not be told apart from what was forgotten may be missing.',
  closed: 'The pane closed with its program, so its last lines may be missing.',
} as const;

export type GapReason = keyof typeof GAP_TEXT;

export function gapDraft(reason: GapReason, ts: number): Omit<EventDraft, 'id' | 'order'> {
  return { ts, kind: 'gap', text: GAP_TEXT[reason], source: 'screen', historical: false, meta: { reason } };
}

/** What happened on a pane's main screen between two captures. */
export interface Progress extends Advance {
  /** Why lines may be missing before these. */
  gap: GapReason | null;
  /** The pane was resized, or its history erased. A program often prints everything again after either. */
  mayRepaint: boolean;
}
