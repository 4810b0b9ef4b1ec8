import { RecentMap } from '../../util/recent-map.ts';
import type { AgentStore, ConversationRef, Entry, Transcript } from '../agent.ts';

const FIRST_ENTRIES = 300;
const KEPT_PROMPTS = 100;
const KEPT_REPLIES = 8;
const MAX_CONVERSATIONS = 64;

/** What a conversation last said, oldest first. */
export interface RecentMessages {
  prompts: string[];
  replies: string[];
  /** The time of its last prompt. */
  promptedAt: number;
}

/** Follows one conversation, so that asking again costs only what was added. */
class RecentMessagesReader {
  readonly #prompts = new RecentMap<string, string>(KEPT_PROMPTS);
  readonly #replies = new RecentMap<string, string>(KEPT_REPLIES);
  #promptedAt = 0;
  #isFollowing = false;
  #updating: Promise<void> | undefined;

  constructor(private readonly transcript: Transcript) {}

  async read(): Promise<RecentMessages> {
    this.#updating ??= this.#update().finally(() => {
      this.#updating = undefined;
    });
    await this.#updating;
    return { prompts: [...this.#prompts.values()], replies: [...this.#replies.values()], promptedAt: this.#promptedAt };
  }

  async #update(): Promise<void> {
    const news = this.#isFollowing ? await this.transcript.advance() : 'rewritten';
    if (news !== 'rewritten') return this.#take(news);
    this.#prompts.clear();
    this.#replies.clear();
    this.#take(await this.transcript.tail(FIRST_ENTRIES));
    this.#isFollowing = true;
  }

  #take(entries: Entry[]): void {
    for (const { id, kind, text, ts } of entries) {
      if (kind === 'reply') this.#replies.set(id, text);
      if (kind !== 'prompt') continue;
      this.#prompts.set(id, text);
      this.#promptedAt = ts ?? 0;
    }
  }
}

const readers = new RecentMap<string, RecentMessagesReader>(MAX_CONVERSATIONS);

export function recentMessagesOf(store: AgentStore, conversation: ConversationRef): Promise<RecentMessages> {
  const key = `${conversation.id} ${conversation.path}`;
  const reader = readers.get(key) ?? new RecentMessagesReader(store.read(conversation));
  readers.set(key, reader);
  return reader.read();
}
