/** Events as a model reads them. Everything that leaves this file is redacted. */
import type { Api } from '../client/api.ts';
import { hasOutput } from '../client/describe.ts';
import { formatDateTime, formatDuration } from '../client/format.ts';
import { hasStatus } from '../client/http.ts';
import { wordingOf } from '../client/question.ts';
import { hasFailed } from '../log/need.ts';
import { redactEvent } from '../log/redact-event.ts';
import type { EventWithBody, LogEvent, Question } from '../protocol/types.ts';
import { redactDeep } from '../text/redact.ts';
import { clip, oneLine, plainText } from '../text/text.ts';
import { endOf } from './result.ts';

const MAX_HEADING = 300;

/** An event of a live pane with its body, from whichever of the pane and the archive has more of it. */
export async function withBody(
  api: Api,
  paneId: string,
  event: LogEvent,
  log: readonly LogEvent[],
): Promise<Required<Pick<EventWithBody, 'body'>> & LogEvent> {
  const isArchived = event.ref !== undefined && !event.meta?.running && hasOutput(event);
  const archived = isArchived ? await api.historyEvent(event.ref ?? '').catch(unlessMissing) : undefined;
  // A fault of the archive can leave it with only the start.
  const opened =
    archived && !archived.meta?.running ? archived : await api.event(paneId, event.id).catch(unlessMissing);
  const body = opened?.body ?? (hasOutput(event) ? (event.meta?.preview ?? '') : event.text);
  const isRunning = event.kind === 'command' && event.meta?.running;
  const unlogged = isRunning ? (await api.unlogged(paneId).catch(unlessMissing))?.text : '';
  const whole = plainText([body, unlogged].filter(Boolean).join('\n'));
  return redactEvent({ ...event, text: opened?.full_text ?? event.text, body: whole }, log);
}

/** One line: when, what, how it ended, and the name by which `read_output` opens it. The event must be redacted. */
export function headingOf(event: LogEvent): string {
  const { ts, kind, text, meta, ref, id } = event;
  const what = hasOutput(event) ? `${kind === 'command' ? '$' : 'tool:'} ${oneLine(text, MAX_HEADING)}` : kind;
  const options = meta?.options?.length ? `options: ${oneLine(meta.options.join(' / '), MAX_HEADING)}` : '';
  const facts = [outcomeOf(event), options, ref ? `ref ${ref}` : `event ${id}`].filter(Boolean);
  return `${ts === null ? 'earlier' : formatDateTime(ts)} ${what} [${facts.join(', ')}]`;
}

/** The heading, with the end of the body under it. */
export function blockOf(event: LogEvent & { body: string }, maxBody: number): string {
  const end = endOf(event.body, maxBody);
  const lines = end === '' ? [] : [...(end === event.body ? [] : ['…']), ...end.split('\n')];
  return [headingOf(event), ...lines.map((line) => `  ${line}`.trimEnd())].join('\n');
}

/** All that an open question asks, within `maxDetail` of the command or diff that it is about. */
export function questionBlockOf(question: Question, maxDetail: number): string {
  const safe = redactDeep(question);
  const { asked, about, warning } = wordingOf(safe);
  const options = safe.options.map((option, index) => `${index + 1}. ${oneLine(option)}`);
  return [asked, clip(about, maxDetail), warning, ...options].filter(Boolean).join('\n');
}

/** The arguments by which `read_output` opens just this event. */
export function addressOf(paneId: string, { ref, id, meta }: LogEvent): object {
  return ref && !meta?.running ? { ref } : { pane: paneId, event: id };
}

export function outcomeOf(event: LogEvent): string {
  const { running, exit_code, duration_ms } = event.meta ?? {};
  if (running) return 'running';
  const took = duration_ms === undefined ? '' : ` in ${formatDuration(duration_ms)}`;
  if (exit_code !== undefined) return `exit ${exit_code}${took}`;
  if (event.kind === 'command') return hasFailed(event) ? 'probably failed, exit code unknown' : 'exit code unknown';
  return event.kind === 'tool' && hasFailed(event) ? 'failed' : '';
}

/** What has aged out, or lies in an archive that is off or broken, is done without. */
export function unlessMissing(error: unknown): undefined {
  if ([404, 409, 503].some((status) => hasStatus(error, status))) return undefined;
  throw error;
}
