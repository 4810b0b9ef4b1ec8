import { isEventOf, lineOf } from '../log/digest.ts';
import { finalFailure, hasUnreadCrash, wasStoppedByUser } from '../log/need.ts';
import { isUnread } from '../log/pane-log.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import { paneAddress } from '../protocol/pane-names.ts';
import type { PushMessage } from '../protocol/responses.ts';
import { isAgentName, type LogEvent, type Question } from '../protocol/types.ts';
import { redact } from '../text/redact.ts';
import { oneLine } from '../text/text.ts';

export const LONG_JOB_MS = 10_000;
const MAX_TITLE = 100;
const MAX_BODY = 300;

/** Decides what in one log of one pane is worth a notification. */
export class PaneNews {
  readonly logId: string;
  #busySince: number | null = null;
  #asked: string | null = null;
  #toldThrough = 0;
  /** The last crash that was told, and since when the program has seemed well again. */
  #crash: { newsSeq: number; recoveredAt: number | null } | null = null;

  /** `since` is when the daemon began to watch. A pane that `isNew` opened after that, so all of it is news. */
  constructor(
    private readonly record: PaneRecord,
    private readonly origin: { since: number; isNew: boolean },
  ) {
    this.logId = record.log.id;
  }

  /** Call it whenever the pane's state has held for a moment. What came and went between two calls is churn. */
  take(): PushMessage | null {
    const { status, stateSince } = this.record;
    const busySince = this.#busySince;
    this.#busySince = status.activity === 'idle' ? null : (busySince ?? stateSince);
    const asked = this.#asked;
    this.#asked = status.question?.text ?? null;

    if (status.question) return status.question.text === asked ? null : this.#waiting(status.question);
    if (status.activity !== 'idle') return this.#crashed();
    this.#crash = null;
    if (isAgentName(status.tool)) return this.#turnEnded();
    return busySince !== null && stateSince - busySince >= LONG_JOB_MS ? this.#jobEnded() : null;
  }

  #waiting(question: Question): PushMessage | null {
    const event = this.record.log.events.findLast((logged) => isEventOf(question, logged));
    return event && (this.origin.isNew || this.#isLive(event)) ? this.#message('is waiting', question.text) : null;
  }

  /** A watcher that runs again and fails again is no news, until the first failure has been read. */
  #crashed(): PushMessage | null {
    const { log, status } = this.record;
    const { failure } = status;
    const told = this.#crash;
    if (!failure) {
      if (told) told.recoveredAt ??= Date.now();
      return null;
    }
    const hadRecovered = Date.now() - (told?.recoveredAt ?? Number.POSITIVE_INFINITY) >= LONG_JOB_MS;
    const isRepeat = told !== null && told.newsSeq > log.seenSeq && !hadRecovered;
    this.#crash = { newsSeq: isRepeat ? told.newsSeq : failure.news_seq, recoveredAt: null };
    const error = log.get(failure.event_id);
    if (isRepeat || !error || !this.#isLive(error) || !hasUnreadCrash({ failure, seen_seq: log.seenSeq })) return null;
    return this.#message('failed', `${status.headline}: ${lineOf(error)}`);
  }

  #turnEnded(): PushMessage | null {
    const { events, seenSeq, seq } = this.record.log;
    const last = events.findLast(({ kind }) => ['prompt', 'reply', 'tool', 'error'].includes(kind));
    // A turn that ends on a prompt or a tool call was interrupted, by someone who is there.
    if (last?.kind !== 'reply' && last?.kind !== 'error') return null;
    if (!this.#isLive(last) || !isUnread(last, Math.max(seenSeq, this.#toldThrough))) return null;
    this.#toldThrough = seq;
    return this.#message(last.kind === 'error' ? 'failed' : 'finished', lineOf(last));
  }

  #jobEnded(): PushMessage | null {
    const { log, status, isClosed } = this.record;
    const command = log.events.findLast(({ kind }) => kind === 'command');
    if (command && wasStoppedByUser(command)) return null;
    // Someone at the desk has seen it end.
    if (command && !isClosed && !command.meta?.running && command.seq <= log.seenSeq) return null;
    const failure = finalFailure(log.events, log.seenSeq);
    const job = command?.meta?.exit_code ? lineOf(command) : (command?.text ?? status.headline);
    const parts = [job, failure && failure !== command && lineOf(failure)];
    const isCertain = [command, log.events.at(-1)].some((event) => event?.meta?.exit_code !== undefined);
    const outcome = failure ? `${isCertain ? '' : 'probably '}failed` : 'finished';
    return this.#message(isClosed ? 'closed' : outcome, parts.filter(Boolean).join(': '));
  }

  /** A checkpoint brings back events that an earlier daemon saw live. */
  #isLive({ historical, ts }: LogEvent): boolean {
    return !historical && (ts ?? this.origin.since) >= this.origin.since;
  }

  #message(what: string, text: string): PushMessage {
    const { pane_id, window_name } = this.record.location;
    const name = oneLine(redact(`${paneAddress(this.record.location)} ${window_name}`), MAX_TITLE);
    return { pane_id, title: `${name} ${what}`, body: oneLine(redact(text), MAX_BODY) };
  }
}
