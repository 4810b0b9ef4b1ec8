import type { EventWithBody } from '../protocol/types.ts';
import { REDACTED, redactDeep } from '../text/redact.ts';
import { asksForSecret } from '../text/secrets/typed.ts';

/**
 * An event as it may be stored or passed on. An answer is a secret when its question asked for one, which only the
 * `events` around it can tell: give those of its log, in order.
 */
export function redactEvent<Event extends EventWithBody>(event: Event, events: readonly EventWithBody[]): Event {
  const redacted = redactDeep(event);
  if (event.kind !== 'answer' || !questionsFor(event, events).some((asked) => gaveSecret(asked, event)))
    return redacted;
  return { ...redacted, text: REDACTED, ...(event.body !== undefined && { body: REDACTED }) };
}

/** One of the options on offer is no secret, whatever the question is about. */
function gaveSecret({ text, meta }: EventWithBody, answer: EventWithBody): boolean {
  return asksForSecret(text) && !meta?.options?.includes(answer.text.replace(/^\d+: /, ''));
}

/** The question that it names, or else all of those that were asked together before it. */
function questionsFor(answer: EventWithBody, events: readonly EventWithBody[]): EventWithBody[] {
  const named = events.find(({ id }) => id === answer.meta?.question);
  if (named) return [named];
  const last = events.findLastIndex(({ kind, order }) => kind === 'question' && order < answer.order);
  const before = events.findLastIndex(({ kind }, index) => index < last && kind !== 'question');
  return events.slice(before + 1, last + 1);
}
