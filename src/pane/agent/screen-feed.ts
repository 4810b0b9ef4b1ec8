import { byOrder, orderField } from '../../log/order.ts';
import { asEarlier } from '../../log/pane-log.ts';
import type { EventDraft, EventWithBody, LogEvent } from '../../protocol/types.ts';
import type { MessageKind } from '../../screen/agent/markers.ts';
import type { AgentScreen } from '../../screen/agent/read.ts';
import {
  type ConversationView,
  ScreenConversation,
  type ShownMessage,
} from '../../screen/agent/screen-conversation.ts';
import { saysAlike } from '../../screen/agent/wording.ts';
import { type AgentObservation, forgottenAt, type PaneContext } from './context.ts';
import type { Sections } from './sections.ts';
import type { ProbedMessage } from './services.ts';

const ID_PREFIX = 'm';
const COUNT_DIGITS = 8;
/** The screen shows a message at most this long after its transcript dates it. */
const MAX_LAG_MS = 5000;

/** Whether an event is a prompt, reply or error that was read from an agent's screen. */
export function isScreenMessage({ id }: EventDraft): boolean {
  return id.startsWith(ID_PREFIX);
}

/** Null when the screen does not show the conversation. */
export function viewOf(
  { blocks, isRunning, dialog }: AgentScreen,
  { screen, historical }: AgentObservation,
): ConversationView | null {
  return blocks && { blocks, isBusy: isRunning || dialog !== null, isFullScreen: screen.alternate, historical };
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
    /** The log of a checkpoint. */
    restored: LogEvent[],
  ) {
    this.#recall(restored.filter(isScreenMessage));
  }

  get isInDoubt(): boolean {
    return this.#conversation.isInDoubt;
  }

  /** The prompts since the screen was last cleared, with those that a view adds. It changes nothing. */
  promptsWith(view: ConversationView | null): { prompts: string[]; hasNew: boolean } {
    const { kept, added } = this.#conversation.preview(view);
    const prompts = [...kept, ...added].filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
    return { prompts, hasNew: added.some(({ kind }) => kind === 'prompt') };
  }

  /** Gives the messages that are new or have changed. */
  follow(view: ConversationView, date: number): ShownMessage[] {
    const changed = this.#conversation.follow(view);
    for (const shown of changed) if (!this.#seenAt.has(shown)) this.#seenAt.set(shown, date);
    return changed;
  }

  /** Logs what was first seen at `date`, and revises what it has logged. The rest belongs to a transcript. */
  write(messages: ShownMessage[], sections: Sections, date: number): void {
    const own = messages.filter((shown) => this.#drafts.has(shown) || this.#seenAt.get(shown) === date);
    this.#write(own, sections);
  }

  /** Logs what was said after `time`, which a transcript was expected to tell. */
  catchUp(time: number, sections: Sections): void {
    const { current } = this.#conversation;
    const told = this.context.log.events.slice(-current.length);
    const first = current.findIndex((shown) => {
      const lag = told.some((event) => saysAlike(event, shown)) ? MAX_LAG_MS : 0;
      return !shown.historical && (this.#seenAt.get(shown) ?? 0) > time + lag;
    });
    if (first >= 0) this.#write(current.slice(first), sections);
  }

  /** The events that it has written after an order, in the log or not, oldest first. */
  messagesAfter(order: string): EventDraft[] {
    return this.#written.filter((draft) => draft.order > order);
  }

  /** A transcript has taken over these events. */
  release(ids: Set<string>): void {
    for (const shown of this.#conversation.all)
      if (ids.has(this.#drafts.get(shown)?.id ?? '')) this.#drafts.delete(shown);
  }

  /** Ends the reply that was being written. */
  end(): void {
    for (const shown of this.#conversation.end()) {
      const draft = this.#drafts.get(shown);
      if (draft) this.#put(shown, draft);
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
    return this.#conversation.all.flatMap((shown) => this.#drafts.get(shown) ?? []).sort(byOrder);
  }

  #write(messages: ShownMessage[], sections: Sections): void {
    for (const shown of messages) {
      const isForgotten = shown.historical && forgottenAt(this.context) !== null;
      if (!isForgotten) this.#put(shown, this.#drafts.get(shown) ?? this.#draftOf(shown, sections));
    }
  }

  #recall(drafts: EventDraft[]): void {
    const recalled = this.#conversation.recall(drafts.map(({ kind, text }) => ({ kind: kind as MessageKind, text })));
    for (const [index, shown] of recalled.entries()) this.#drafts.set(shown, drafts[index] as EventDraft);
  }

  #draftOf(shown: ShownMessage, sections: Sections): EventDraft {
    if (this.#section !== sections.current) this.#section = sections.next();
    const order = this.#section + orderField(++this.#count, COUNT_DIGITS);
    const { text, historical } = shown;
    const ts = historical ? null : (this.#seenAt.get(shown) ?? null);
    return { id: ID_PREFIX + order, order, ts, kind: shown.kind as MessageKind, text, source: 'screen', historical };
  }

  #put(shown: ShownMessage, previous: EventDraft): void {
    const isRunning = shown.isGrowing && shown.kind === 'reply';
    const draft = { ...previous, text: shown.text, meta: isRunning ? { running: true } : undefined };
    this.#drafts.set(shown, draft);
    this.context.log.put(draft);
    if (shown.kind === 'prompt' && !shown.isGrowing) {
      this.context.host.agents.onPrompts([{ source: 'screen', id: draft.id, ts: draft.ts, text: shown.text }]);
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
