import type { ConversationRef, Entry, FullEntry } from '../../agents/agent.ts';
import { asEarlier } from '../../log/pane-log.ts';
import type { EventDraft, EventWithBody, LogEvent } from '../../protocol/types.ts';
import { hashText } from '../../text/text.ts';
import type { TranscriptAccess } from '../host.ts';

const FEW = 4;

/** The part of one conversation that belongs at one place in a pane's feed. It holds no text. */
export interface TranscriptSpan {
  conversation: ConversationRef;
  /** Its events' orders are this, followed by their positions. */
  section: string;
  /** Entries up to this time are in an earlier span, or were forgotten. */
  after: number | null;
  /** The time of its newest entry. What follows was said elsewhere, or in a later span. */
  until: number | null;
}

export function idPrefixOf({ conversation }: TranscriptSpan): string {
  return `t${hashText(conversation.id).slice(-8)}-`;
}

export function draftOf(
  span: TranscriptSpan,
  { id, position, ts, kind, text, file, meta }: Entry,
  historical: boolean,
): EventDraft {
  const order = span.section + position;
  return { id: idPrefixOf(span) + id, order, ts, kind, text, source: 'transcript', historical, file, meta };
}

export function isTooOld({ after }: TranscriptSpan, { ts }: Entry): boolean {
  return after !== null && (ts === null || ts <= after);
}

function isWithin(span: TranscriptSpan, entry: Entry): boolean {
  return !isTooOld(span, entry) && (entry.ts === null || entry.ts <= (span.until ?? 0));
}

/** The span's newest `limit` events that sort before an order, oldest first. */
export async function pageOf(
  transcripts: TranscriptAccess,
  span: TranscriptSpan,
  order: string,
  limit: number,
): Promise<LogEvent[]> {
  if (order <= span.section) return [];
  const transcript = transcripts.read(span.conversation);
  const found: Entry[] = [];
  let position = order.startsWith(span.section) ? positionIn(order.slice(span.section.length)) : undefined;
  while (found.length < limit && position !== '') {
    const entries = await (position === undefined ? transcript.tail(limit) : transcript.before(position, limit));
    found.unshift(...entries.filter((entry) => isWithin(span, entry)));
    const [oldest] = entries;
    position = !oldest || entries.length < limit || isTooOld(span, oldest) ? '' : oldest.position;
  }
  return found.slice(-limit).map((entry) => asEarlier(draftOf(span, entry, true)));
}

/** An event that follows an entry, such as a question, has that entry's position and more. */
function positionIn(suffix: string): string {
  return suffix.startsWith('-') ? '' : suffix.replace(/z.*/, '0');
}

export async function openIn(
  transcripts: TranscriptAccess,
  span: TranscriptSpan,
  id: string,
): Promise<EventWithBody | null> {
  const prefix = idPrefixOf(span);
  const entry = id.startsWith(prefix) ? await transcripts.read(span.conversation).open(id.slice(prefix.length)) : null;
  return entry && isWithin(span, entry) ? withBody(span, entry) : null;
}

export async function openAllIn(
  transcripts: TranscriptAccess,
  span: TranscriptSpan,
  ids: string[],
): Promise<EventWithBody[]> {
  const prefix = idPrefixOf(span);
  const own = new Set(ids.filter((id) => id.startsWith(prefix)).map((id) => id.slice(prefix.length)));
  if (own.size === 0) return [];
  const transcript = transcripts.read(span.conversation);
  // One by one they come whole however long they are, but each takes a reading of its own.
  const entries = await (own.size <= FEW
    ? Promise.all([...own].map((id) => transcript.open(id)))
    : transcript.select(own.size, ({ id }) => own.has(id)));
  return entries.flatMap((entry) => (entry ? [withBody(span, entry)] : []));
}

export async function searchIn(
  transcripts: TranscriptAccess,
  span: TranscriptSpan,
  limit: number,
  test: (text: string) => boolean,
): Promise<EventWithBody[]> {
  const isHit = (entry: FullEntry) => isWithin(span, entry) && (test(entry.text) || test(entry.body));
  const hits = await transcripts.read(span.conversation).select(limit, isHit);
  return hits.map((entry) => withBody(span, entry));
}

function withBody(span: TranscriptSpan, entry: FullEntry): EventWithBody {
  return { ...asEarlier(draftOf(span, entry, true)), body: entry.body, body_format: entry.body_format };
}
