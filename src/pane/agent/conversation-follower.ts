import type { ConversationRef } from '../../agents/agent.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { Binder, BindingCheck, Clues } from './binder.ts';
import type { PaneContext } from './context.ts';
import { type RunContext, TranscriptFeed } from './transcript-feed.ts';
import { readNews, type TranscriptCursor, type TranscriptNews } from './transcript-news.ts';

/** What one poll has read of an agent's store. */
export interface ConversationFindings {
  check?: BindingCheck | null;
  /** From the conversation that the pane has had so far. */
  news?: TranscriptNews;
  /** The pane has another conversation now, or its file has moved. */
  next?: { cursor: TranscriptCursor; news: TranscriptNews };
  /** Why the binding could not be checked. */
  error?: unknown;
}

/** Follows the conversations that one run of an agent is bound to, each in turn. */
export class ConversationFollower {
  #feed: TranscriptFeed | null = null;
  #lastError = '';

  constructor(
    private readonly context: PaneContext,
    readonly binder: Binder,
  ) {}

  /** Null while the pane is not bound. */
  get feed(): TranscriptFeed | null {
    return this.#feed;
  }

  async gather(clues: Clues, now: number, options: { urgent: boolean }): Promise<ConversationFindings> {
    let check: BindingCheck | null;
    try {
      check = await this.binder.check(clues, now, options);
    } catch (error) {
      return { error };
    }
    const had = this.#feed?.conversation;
    if (!check?.binding || isSameFile(had, check.binding)) return { check, ...(await this.gatherNews()) };

    const { agent, id, path } = check.binding;
    const conversation = { agent, id, path };
    const cursor = { conversation, transcript: this.context.host.transcripts.read(conversation), isStarted: false };
    const last = had?.id === id ? {} : await this.gatherNews();
    return { check, ...last, next: { cursor, news: await readNews(cursor, this.context.log.capacity) } };
  }

  /** Reads on in the present conversation, without asking whether it is still the pane's. */
  async gatherNews(): Promise<ConversationFindings> {
    return this.#feed ? { news: await readNews(this.#feed, this.context.log.capacity) } : {};
  }

  /** Logs what was read. False if news may come without waking the pane, or the store could not be read. */
  apply({ check, news, next, error }: ConversationFindings, run: RunContext, date: number): boolean {
    if (error) return this.#report(error);
    const isFollowed = news ? this.#take(news, date) : true;
    if (!check || !this.binder.accept(check) || (check.binding && !next)) return isFollowed;
    this.close();
    this.#feed = next ? new TranscriptFeed(next.cursor, run) : null;
    return next ? this.#take(next.news, date) : true;
  }

  close(): void {
    this.#feed?.close();
  }

  #take(news: TranscriptNews, date: number): boolean {
    const isWatched = this.#feed?.take(news, date) ?? true;
    return 'error' in news ? this.#report(news.error) : isWatched;
  }

  /** A store that stays unreadable is reported once. */
  #report(error: unknown): false {
    if (messageOf(error) !== this.#lastError) this.context.host.onError(error);
    this.#lastError = messageOf(error);
    return false;
  }
}

function isSameFile(left: ConversationRef | undefined, right: ConversationRef): boolean {
  return left?.id === right.id && left.path === right.path;
}
