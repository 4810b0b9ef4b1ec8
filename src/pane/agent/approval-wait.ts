import type { EventDraft, LogEvent } from '../../protocol/types.ts';

/** A transcript times a tool from its call to its result. This takes off the time for which a question stood open. */
export function withoutApprovalWait(draft: EventDraft, events: readonly LogEvent[]): EventDraft {
  const { kind, ts: start, meta } = draft;
  if (kind !== 'tool' || start === null || !meta?.duration_ms) return draft;
  const end = start + meta.duration_ms;

  let waited = 0;
  let askedAt: number | null = null;
  const endWait = (at: number): void => {
    if (askedAt !== null) waited += Math.max(0, Math.min(at, end) - Math.max(askedAt, start));
    askedAt = null;
  };
  const dialogs = events.filter((event) => event.kind === 'question' || event.kind === 'answer');
  for (const event of dialogs.toSorted((left, right) => (left.ts ?? 0) - (right.ts ?? 0))) {
    if (event.ts === null) continue;
    if (event.kind === 'answer') endWait(event.ts);
    else askedAt = event.ts;
  }
  // A quick tool's result can come before the screen shows its question closed.
  if (askedAt !== null && askedAt >= start) endWait(end);
  return waited === 0 ? draft : { ...draft, meta: { ...meta, duration_ms: meta.duration_ms - waited } };
}
