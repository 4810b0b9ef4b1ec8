import type { Agent, ConversationRef, Entry, FullEntry, Transcript } from '../../agents/agent.ts';
import { agentNamed } from '../../agents/registry.ts';
import { asEarlier } from '../../log/pane-log.ts';
import type { EventDraft, EventWithBody, LogEvent } from '../../protocol/types.ts';
import { hashText } from '../../text/text.ts';

/** The part of one conversation that belongs at one place in a pane's feed. It holds no text. */
export interface Chapter {
  conversation: ConversationRef;
  /** Its events' orders are this, followed by their positions. */
  section: string;
  /** Entries up to this time are in an earlier chapter, or were forgotten. */
  after: number | null;
  /** The time of its newest entry. What follows was said elsewhere, or in a later chapter. */
  until: number | null;
}

export function transcriptOf({ conversation }: Pick<Chapter, 'conversation'>): Transcript {
  return (agentNamed(conversation.agent) as Agent).read(conversation);
}

export function idPrefixOf({ conversation }: Chapter): string {
  return `t${hashText(conversation.id).slice(-8)}-`;
}

export function draftOf(
  chapter: Chapter,
  { id, position, ts, kind, text, file, meta }: Entry,
  historical: boolean,
): EventDraft {
  const order = chapter.section + position;
  return { id: idPrefixOf(chapter) + id, order, ts, kind, text, source: 'transcript', historical, file, meta };
}

export function isTooOld({ after }: Chapter, { ts }: Entry): boolean {
  return after !== null && (ts === null || ts <= after);
}

function isWithin(chapter: Chapter, entry: Entry): boolean {
  return !isTooOld(chapter, entry) && (entry.ts === null || entry.ts <= (chapter.until ?? 0));
}

/** The chapter's newest `limit` events that sort before an order, oldest first. */
export async function pageOf(chapter: Chapter, order: string, limit: number): Promise<LogEvent[]> {
  if (order <= chapter.section) return [];
  const transcript = transcriptOf(chapter);
  const found: Entry[] = [];
  let position = order.startsWith(chapter.section) ? positionIn(order.slice(chapter.section.length)) : undefined;
  while (found.length < limit && position !== '') {
    const entries = await (position === undefined ? transcript.tail(limit) : transcript.before(position, limit));
    found.unshift(...entries.filter((entry) => isWithin(chapter, entry)));
    const [oldest] = entries;
    position = !oldest || entries.length < limit || isTooOld(chapter, oldest) ? '' : oldest.position;
  }
  return found.slice(-limit).map((entry) => asEarlier(draftOf(chapter, entry, true)));
}

/** An event that follows an entry, such as a question, has that entry's position and more. */
function positionIn(suffix: string): string {
  return suffix.startsWith('-') ? '' : suffix.replace(/z.*/, '0');
}

export async function openIn(chapter: Chapter, id: string): Promise<EventWithBody | null> {
  const prefix = idPrefixOf(chapter);
  const entry = id.startsWith(prefix) ? await transcriptOf(chapter).open(id.slice(prefix.length)) : null;
  return entry && isWithin(chapter, entry) ? withBody(chapter, entry) : null;
}

export async function searchIn(
  chapter: Chapter,
  limit: number,
  test: (text: string) => boolean,
): Promise<EventWithBody[]> {
  const isHit = (entry: FullEntry) => isWithin(chapter, entry) && (test(entry.text) || test(entry.body));
  const hits = await transcriptOf(chapter).select(limit, isHit);
  return hits.map((entry) => withBody(chapter, entry));
}

function withBody(chapter: Chapter, entry: FullEntry): EventWithBody {
  return { ...asEarlier(draftOf(chapter, entry, true)), body: entry.body, body_format: entry.body_format };
}
