import type { LogEvent } from '../protocol/types.ts';

/** The notice that panelog leaves when it answers for someone. */
const CHOICE = /^Chose "(.*?)…?"$/s;
/** What an answer sets off may be logged before the notice is. */
const NEARBY = 6;

/** The same event gives the same revision, so that a view need not draw it again. */
const revisions = new WeakMap<LogEvent, LogEvent>();

/**
 * Events as a reader should get them, with each thing said once. A command's preview leaves out the lines that the
 * events under it show, output leaves out the line of a question and its answer, and the notice of a choice becomes a
 * remark on the answer that it made.
 */
export function withoutEchoes(events: readonly LogEvent[]): LogEvent[] {
  const notices = new Map<LogEvent, LogEvent>();
  for (const [index, event] of events.entries()) {
    const answer = answerMadeBy(event, events, index);
    if (answer && !notices.has(answer)) notices.set(answer, event);
  }
  const told = new Set(notices.values());
  return events.flatMap((event, index) => {
    if (told.has(event)) return [];
    if (notices.has(event)) return revise(event, { reason: notices.get(event)?.meta?.reason });
    if (event.kind === 'output') return withoutAnsweredLine(event, events.slice(Math.max(0, index - NEARBY), index));
    return event.kind === 'command' ? withoutShownLines(event, events, index) : event;
  });
}

function answerMadeBy({ kind, text }: LogEvent, events: readonly LogEvent[], index: number): LogEvent | undefined {
  const label = kind === 'notice' ? CHOICE.exec(text)?.[1] : undefined;
  if (label === undefined) return undefined;
  const isIt = (event: LogEvent) => event.kind === 'answer' && event.text.replace(/^\d+: /, '').startsWith(label);
  const before = events.slice(Math.max(0, index - NEARBY), index);
  const after = events.slice(index + 1, index + NEARBY);
  // Its question may still be open when the notice is logged, or the next one may have opened already.
  const next = after.find((event) => ['question', 'answer', 'notice'].includes(event.kind));
  const previous = before.findLast((event) => ['answer', 'notice'].includes(event.kind));
  return [before.at(-1), next, previous].find((event) => event && isIt(event));
}

function withoutAnsweredLine(output: LogEvent, before: readonly LogEvent[]): LogEvent | [] {
  const [question, answer] = before.filter(({ kind }) => kind !== 'notice').slice(-2);
  if (question?.kind !== 'question' || answer?.kind !== 'answer') return output;
  const [first = '', ...rest] = output.text.split('\n');
  const isEcho = first.startsWith(question.text) && first.slice(question.text.length).trim() === answer.text;
  if (!isEcho) return output;
  return rest.length === 0 ? [] : revise(output, {}, rest.join('\n'));
}

function withoutShownLines(command: LogEvent, events: readonly LogEvent[], index: number): LogEvent {
  const preview = command.meta?.preview;
  if (!preview) return command;
  const shown: string[] = [];
  for (let next = index + 1; next < events.length && events[next]?.kind !== 'command'; next++) {
    const { kind, text } = events[next] as LogEvent;
    if (kind === 'error' || kind === 'output') shown.push(...text.split('\n').map((line) => line.trim()));
  }
  // A preview cuts its lines sooner than an event does.
  const isShown = (line: string) =>
    shown.some((other) => (line.endsWith('…') ? other.startsWith(line.slice(0, -1)) : other === line));
  const kept = preview.split('\n').filter((line) => !isShown(line.trim()));
  return kept.join('\n') === preview ? command : revise(command, { preview: kept.join('\n') || undefined });
}

function revise(event: LogEvent, changes: LogEvent['meta'], text = event.text): LogEvent {
  const meta = { ...event.meta, ...changes };
  const earlier = revisions.get(event);
  if (earlier?.text === text && JSON.stringify(earlier.meta) === JSON.stringify(meta)) return earlier;
  const revised = { ...event, text, meta };
  revisions.set(event, revised);
  return revised;
}
