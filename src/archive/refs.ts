import { Refusal } from '../protocol/refusal.ts';
import type { EventDraft } from '../protocol/types.ts';
import { sha256 } from '../state/sha256.ts';
import { oneLine } from '../text/text.ts';

const DIGITS = 10;
const BASE = 36;

/**
 * A ref follows from an event's identity, so it is known before anything is written, and an event that is derived
 * again takes its old row. A transcript's entry is the same event in whichever pane its conversation is resumed.
 */
export function refOf(logId: string, { id, ts, source }: Pick<EventDraft, 'id' | 'ts' | 'source'>): string {
  const identity = source === 'transcript' ? `${id} ${ts}` : `${logId} ${id}`;
  return refText(Number.parseInt(sha256(identity).slice(0, 13), 16) % BASE ** DIGITS);
}

export function refText(stored: number): string {
  return stored.toString(BASE).padStart(DIGITS, '0');
}

/** A ref as it is stored. */
export function refNumber(typed: string): number {
  if (new RegExp(`^[\\da-z]{${DIGITS}}$`, 'i').test(typed.trim())) return Number.parseInt(typed, BASE);
  const expected = `A ref is ${DIGITS} letters and digits, as "panelog history" shows it`;
  throw new Refusal(400, 'bad_ref', `${expected}, not "${oneLine(typed, 40)}".`);
}

export function unknownRef(ref: string): Refusal {
  return new Refusal(404, 'unknown_ref', `The archive has no event ${ref}. It may have been forgotten, or aged out.`);
}
