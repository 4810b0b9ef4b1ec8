import type { EventWithBody } from '../protocol/types.ts';
import { REDACTED, redact, redactDeep } from '../text/redact.ts';
import { asksForSecret } from '../text/secrets/typed.ts';

/**
 * An event as it may be stored or passed on. An answer is a secret when its question asked for one, which only the
 * `events` around it can tell: give those of its log, in order.
 */
export function redactEvent<Event extends EventWithBody>(event: Event, events: readonly EventWithBody[]): Event {
  const prompt = secretPromptAbove(event, events);
  const redacted = redactDeep(prompt ? below(prompt, event) : event);
  if (event.kind !== 'answer' || !questionsFor(event, events).some((asked) => gaveSecret(asked, event)))
    return redacted;
  return { ...redacted, text: REDACTED, ...(event.body !== undefined && { body: REDACTED }) };
}

/** The line above some output, if it asks for a secret. The output may then begin with what was typed. */
export function secretPromptAbove(
  { kind, order }: EventWithBody,
  events: readonly EventWithBody[],
): string | undefined {
  if (kind !== 'output' && kind !== 'error') return undefined;
  const above = events.findLast((event) => event.order < order && event.kind !== 'answer');
  const line = above && ['question', 'output'].includes(above.kind) ? above.text.split('\n').at(-1) : undefined;
  return line && asksForSecret(line) ? line : undefined;
}

/** Redacts a text as if a line stood above it. */
export function redactBelow(line: string, text: string): string {
  return redact(`${line}\n${text}`).replace(/^.*\n?/, '');
}

function below<Event extends EventWithBody>(prompt: string, event: Event): Event {
  const { text, body } = event;
  return { ...event, text: redactBelow(prompt, text), ...(body && { body: redactBelow(prompt, body) }) };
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
