import type { SeenPrompt } from '../../hooks/types.ts';
import { byOrder, orderField } from '../../log/order.ts';
import { asEarlier } from '../../log/pane-log.ts';
import type { EventDraft, EventWithBody, LogEvent } from '../../protocol/types.ts';
import type { MessageKind } from '../../screen/agent/markers.ts';
import {
  type ConversationView,
  ScreenConversation,
  type ShownMessage,
} from '../../screen/agent/screen-conversation.ts';
import { saysAlike } from '../../screen/agent/wording.ts';
import type { PaneContext } from './context.ts';
import type { Sections } from './sections.ts';

const ID_PREFIX = 'm';
const COUNT_DIGITS = 8;
/** The screen shows a message at most this long after its transcript dates it. */
const MAX_LAG_MS = 5000;

export interface ProbedMessage {
  kind: MessageKind;
  text: string;
}

/** Whether an event is a prompt, reply or error that was read from an agent's screen. */
export function isScreenMessage({ id }: EventDraft): boolean {
  return id.startsWith(ID_PREFIX);
}

/** Follows the conversation on a pane's screen, and logs it while no transcript does. */
export class ScreenFeed {
  readonly #conversation = new ScreenConversation();
  readonly #seenAt = new WeakMap<ShownMessage, number>();
  readonly #drafts = new WeakMap<ShownMessage, EventDraft>();
  #section = '';
  #count = 0;

  constructor(
    private readonly context: PaneContext,
    private readonly onPrompt: (prompt: SeenPrompt) => void,
  ) {
    this.#recall(context.log.events.filter(isScreenMessage));
  }

  get isInDoubt(): boolean {
    return this.#conversation.isInDoubt;
  }

  get prompts(): string[] {
    return this.#conversation.current.filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
  }

  /** Gives the messages that are new or have changed. */
  follow(view: ConversationView, now: number): ShownMessage[] {
    const changed = this.#conversation.follow(view);
    for (const said of changed) if (!this.#seenAt.has(said)) this.#seenAt.set(said, now);
    return changed;
  }

  /** Logs what was first seen `now`, and revises what it has logged. The rest belongs to a transcript. */
  write(messages: ShownMessage[], sections: Sections, now: number): void {
    const own = messages.filter((said) => this.#drafts.has(said) || this.#seenAt.get(said) === now);
    this.#write(own, sections);
  }

  /** Logs what was said after `time`, which a transcript was expected to tell. */
  catchUp(time: number, sections: Sections): void {
    const { current } = this.#conversation;
    const told = this.context.log.events.slice(-current.length);
    const first = current.findIndex((said) => {
      const lag = told.some((event) => saysAlike(event, said)) ? MAX_LAG_MS : 0;
      return !said.historical && (this.#seenAt.get(said) ?? 0) > time + lag;
    });
    if (first >= 0) this.#write(current.slice(first), sections);
  }

  /** The events that it has written after an order, in the log or not, oldest first. */
  messagesAfter(order: string): EventDraft[] {
    return this.#written.filter((draft) => draft.order > order);
  }

  /** A transcript has taken over these events. */
  release(ids: Set<string>): void {
    for (const said of this.#conversation.all) if (ids.has(this.#drafts.get(said)?.id ?? '')) this.#drafts.delete(said);
  }

  /** Ends the reply that was being written. */
  end(): void {
    for (const said of this.#conversation.end()) {
      const draft = this.#drafts.get(said);
      if (draft) this.#put(said, draft);
    }
  }

  /** Adds what a probe found and the log lacks, each after the message that came before it. */
  addProbed(messages: ProbedMessage[], sections: Sections): LogEvent[] {
    const { log } = this.context;
    const twins = twinsOf(messages, log.events.filter(isScreenMessage));
    // Each probe reaches further back than the last, so its section counts down.
    let anchor = sections.first + orderField(16 ** COUNT_DIGITS - 1 - log.seq, COUNT_DIGITS);
    const drafts = messages.flatMap(({ kind, text }, index): EventDraft[] => {
      anchor = twins[index]?.order ?? anchor;
      const order = anchor + orderField(index, COUNT_DIGITS);
      return twins[index]
        ? []
        : [{ id: ID_PREFIX + order, order, ts: null, kind, text, source: 'probe', historical: true }];
    });
    log.splice(drafts);
    this.#recall(drafts);
    return drafts.map((draft) => log.get(draft.id) ?? asEarlier(draft));
  }

  earlier(order: string): LogEvent[] {
    return this.#written.filter((draft) => draft.order < order).map(asEarlier);
  }

  open(id: string): EventWithBody | null {
    const draft = this.#written.find((candidate) => candidate.id === id);
    return draft ? { ...asEarlier(draft), body: draft.text } : null;
  }

  get #written(): EventDraft[] {
    return this.#conversation.all.flatMap((said) => this.#drafts.get(said) ?? []).sort(byOrder);
  }

  #write(messages: ShownMessage[], sections: Sections): void {
    for (const said of messages) {
      const isForgotten = said.historical && this.context.forgottenAt !== null;
      if (!isForgotten) this.#put(said, this.#drafts.get(said) ?? this.#draftOf(said, sections));
    }
  }

  #recall(drafts: EventDraft[]): void {
    const recalled = this.#conversation.recall(drafts.map(({ kind, text }) => ({ kind: kind as MessageKind, text })));
    for (const [index, said] of recalled.entries()) this.#drafts.set(said, drafts[index] as EventDraft);
  }

  #draftOf(said: ShownMessage, sections: Sections): EventDraft {
    if (this.#section !== sections.current) this.#section = sections.next();
    const order = this.#section + orderField(++this.#count, COUNT_DIGITS);
    const { text, historical } = said;
    const ts = historical ? null : (this.#seenAt.get(said) ?? null);
    return { id: ID_PREFIX + order, order, ts, kind: said.kind as MessageKind, text, source: 'screen', historical };
  }

  #put(said: ShownMessage, previous: EventDraft): void {
    const isRunning = said.isGrowing && said.kind === 'reply';
    const draft = { ...previous, text: said.text, meta: isRunning ? { running: true } : undefined };
    this.#drafts.set(said, draft);
    this.context.log.put(draft);
    if (said.kind === 'prompt' && !said.isGrowing) {
      this.onPrompt({ source: 'screen', id: draft.id, ts: draft.ts, text: said.text });
    }
  }
}

/** Pairs messages with logged events from the newest back, so that a repeat is paired only once. */
function twinsOf(messages: ProbedMessage[], logged: LogEvent[]): (LogEvent | undefined)[] {
  let remaining = logged;
  const twins = messages.toReversed().map((message) => {
    const index = remaining.findLastIndex((event) => saysAlike(event, message));
    const twin = remaining[index];
    if (twin) remaining = remaining.slice(0, index);
    return twin;
  });
  return twins.reverse();
}
