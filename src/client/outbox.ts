import { messageOf } from '../protocol/refusal.ts';
import { SEND_DEADLINE_MS, type SendRequest, type SendResponse } from '../protocol/responses.ts';
import type { Question } from '../protocol/types.ts';
import { ApiError } from './http.ts';
import { Observable } from './observable.ts';
import { Watchdog } from './timing.ts';

/** The daemon's own verdict is worth more, so it gets the time to give one. */
const REPLY_DEADLINE_MS = SEND_DEADLINE_MS + 2000;
/** The same input this soon after a lost reply is another try. Later, it is meant again. */
const RETRY_MS = 10_000;
const URGENT_KEYS = ['Escape', 'C-c'];
const URGENT_PATIENCE_MS = 3000;
const UNKNOWN = 'It may have arrived, so look at the pane before you send it again.';

/** What came of a send, in words for the user. */
export interface Outcome {
  request: SendRequest;
  /** The pane has it, so a draft can go. */
  isSent: boolean;
  /** Nothing calls for the user's attention. */
  isFine: boolean;
  message: string;
  error?: unknown;
  /** The text that stands unsent in the pane, when that was in the way. */
  typed?: string;
}

type Post = (request: SendRequest, signal: AbortSignal) => Promise<SendResponse>;

/** Gives an action an id, and the same id again when it is a retry, so that the daemon carries it out once. */
export class RequestIds {
  /** The last request that got no answer from the daemon. It may have been carried out all the same. */
  #unanswered: { content: string; id: string; at: number } | undefined;

  async once<Result>(action: unknown, request: (id: string) => Promise<Result>): Promise<Result> {
    const content = JSON.stringify(action);
    const last = this.#unanswered;
    const isRetry = last?.content === content && Date.now() - last.at < RETRY_MS;
    // `crypto.randomUUID` is missing over plain HTTP.
    const id = isRetry ? last.id : crypto.getRandomValues(new Uint32Array(3)).join('-');
    this.#unanswered = undefined;
    try {
      return await request(id);
    } catch (error) {
      if (isUnanswered(error)) this.#unanswered = { content, id, at: Date.now() };
      throw error;
    }
  }
}

/** Sends one pane's input in order, each within a deadline, and keeps what came of the last. */
export class Outbox extends Observable {
  outcome: Outcome | null = null;
  readonly #ids = new RequestIds();
  /** The newest of the sends that are under way or waiting their turn. */
  #last: Promise<boolean> | null = null;
  #current: { watchdog: Watchdog; startedAt: number } | null = null;
  #urgentWaiting = 0;

  constructor(private readonly post: Post) {
    super();
  }

  get isBusy(): boolean {
    return this.#last !== null;
  }

  /**
   * Gives whether it was sent. It waits its turn, and is dropped if what went before it failed. Esc and C-c go whatever
   * happened, and cut short the wait for a reply that is slow.
   */
  async send(request: SendRequest): Promise<boolean> {
    const urgency = Number('keys' in request && request.keys.every((key) => URGENT_KEYS.includes(key)));
    this.#urgentWaiting += urgency;
    this.#setDeadline();
    const turn = (this.#last ?? Promise.resolve(true)).then((isClear) => {
      this.#urgentWaiting -= urgency;
      return (isClear || urgency > 0) && this.#post(request);
    });
    this.#last = turn;
    this.clear();
    const isSent = await turn;
    if (this.#last === turn) this.#last = null;
    this.changed();
    return isSent;
  }

  clear(): void {
    this.outcome = null;
    this.changed();
  }

  async #post(request: SendRequest): Promise<boolean> {
    const watchdog = new Watchdog(new AbortController().signal);
    this.#current = { watchdog, startedAt: Date.now() };
    this.#setDeadline();
    const sending = this.#ids.once(request, (request_id) => this.post({ ...request, request_id }, watchdog.signal));
    const outcome = await outcomeOf(request, sending);
    this.#current = null;
    watchdog.release();
    this.outcome = watchdog.hasExpired ? { ...outcome, message: `No reply came in time. ${UNKNOWN}` } : outcome;
    return outcome.isSent;
  }

  #setDeadline(): void {
    const allowed = this.#urgentWaiting > 0 ? URGENT_PATIENCE_MS : REPLY_DEADLINE_MS;
    this.#current?.watchdog.allow(this.#current.startedAt + allowed - Date.now());
  }
}

export async function outcomeOf(request: SendRequest, sending: Promise<SendResponse>): Promise<Outcome> {
  try {
    const { taken, submitted, message, repeated } = await sending;
    const isSent = submitted !== false;
    if (message) return { request, isSent, isFine: false, message };
    if (repeated)
      return { request, isSent, isFine: false, message: 'It had arrived before, so it was not sent again.' };
    return {
      request,
      isSent,
      isFine: taken,
      message: taken ? 'The pane took it.' : 'Sent, but the pane has not reacted.',
    };
  } catch (error) {
    const message = isUnanswered(error) ? `${messageOf(error)} ${UNKNOWN}` : messageOf(error);
    const typed = error instanceof ApiError ? error.details.typed : undefined;
    return { request, isSent: false, isFine: false, message, error, typed };
  }
}

/** The ways on from text that stood in the way, each with the request that takes it. */
export function remediesFor({ request, typed }: Outcome): { label: string; request: SendRequest }[] {
  if (typed === undefined) return [];
  const replace = { label: 'Replace it', request: { ...request, typed, if_typed: 'replace' as const } };
  const append = { label: 'Add to it', request: { ...request, typed, if_typed: 'append' as const } };
  return 'text' in request ? [replace, append] : [replace];
}

export function isFor(request: SendRequest, question: Question | null): boolean {
  return ('question' in request ? request.question : undefined) === question?.id;
}

/** It was refused because the pane had moved on. */
export function isOvertaken({ error }: Outcome): boolean {
  return error instanceof ApiError && error.code === 'question_changed';
}

function isUnanswered(error: unknown): boolean {
  return error instanceof ApiError && !error.isFromDaemon;
}
