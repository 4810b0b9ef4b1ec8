import { byOrder, orderOf, type Place, placeOf } from '../../log/order.ts';
import { asEarlier, uncutCommand } from '../../log/pane-log.ts';
import type { Body } from '../../log/pane-record.ts';
import type { EventDraft, EventWithBody, LogEvent } from '../../protocol/types.ts';
import type { Line } from '../../screen/screen.ts';
import type { PromptLayout } from '../../screen/shell/entries.ts';
import { MIN_WIDTH } from '../../screen/shell/hand-wraps.ts';
import type { Scrollback } from '../scrollback/scrollback.ts';
import { deriveEvents, type EventCollector } from './derive.ts';
import type { ShellFeed } from './shell-feed.ts';

/** A page reads this far for a command to put its output under; after that the output stands alone. */
const MAX_PAGE_LINES = 10_000;
const MAX_BODY_LINES = 20_000;
const MAX_BODY_CHARACTERS = 2_000_000;
/** How far below an event to read for its output, when it is not known where that ends. */
const BODY_REACH = 100_000;

/** Addresses that an inline agent drew. Its own reader accounts for them. */
export interface AgentSpan {
  from: Place;
  to: Place | null;
}

/** Derives a shell's events again from scrollback, with the ids that they had live. */
export class ShellHistory {
  readonly agentSpans: AgentSpan[] = [];

  constructor(
    private readonly scrollback: Scrollback,
    private readonly feed: ShellFeed,
    private readonly layout: () => PromptLayout,
  ) {}

  /** The newest events that sort before an order: at least `limit`, unless history ends or holds only long output. */
  async earlier(order: string, limit: number): Promise<{ events: EventDraft[]; isAll: boolean }> {
    const place = placeOf(order);
    let lines: Line[] = [];
    let events: EventDraft[] = [];
    if (!place) return { events, isAll: true };

    for await (const batch of this.scrollback.upFrom(place)) {
      lines = [...this.#withoutAgents(batch), ...lines];
      events = this.#before(order, this.#derive(lines));
      // Output above the first command belongs to a command further up, and to the next page.
      const firstCommand = events.findIndex(({ kind }) => kind === 'command');
      const whole = firstCommand === -1 ? [] : events.slice(firstCommand);
      if (whole.length >= limit) return { events: whole, isAll: false };
      if (lines.length >= MAX_PAGE_LINES && events.length > 0) {
        return { events: whole.length > 0 ? whole : events, isAll: false };
      }
    }
    return { events, isAll: true };
  }

  /** An event by its id, if scrollback still holds its lines. */
  async open(id: string): Promise<EventWithBody | null> {
    const place = placeOf(id);
    if (!place || orderOf(place) !== id) return null;
    const lines = await this.#between(
      { ...place, address: place.address - 1 },
      { era: Number.POSITIVE_INFINITY, address: place.address + BODY_REACH },
    );
    const { drafts, bodies } = this.#derive(this.#withoutAgents(lines ?? []));
    const draft = drafts.get(id);
    const body = bodies.get(id);
    if (!draft || !body) return null;
    return { ...asEarlier(draft), full_text: uncutCommand(draft), body: await this.fullText(body) };
  }

  /**
   * A logged event's output, found by its count of lines and its last one. Scrollback alone can divide lines otherwise
   * than the shell's reports, or the pauses between them, did.
   */
  async outputOf({ order, kind, text, meta }: LogEvent): Promise<string | undefined> {
    const place = placeOf(order);
    const count = meta?.lines ?? 0;
    const ending = (kind === 'command' ? meta?.preview : text)?.split('\n').at(-1);
    if (!place || !ending || count === 0) return undefined;
    const from = { ...place, address: place.address + (kind === 'command' ? 1 : 0) };
    const lines = await this.#between(from, { era: Number.POSITIVE_INFINITY, address: place.address + BODY_REACH });
    if (lines?.[0]?.era !== place.era) return undefined;
    // The command's further lines come first, and the rows that zsh has wrapped it into.
    const maxAbove = kind === 'command' ? text.split('\n').length + text.length / MIN_WIDTH : 0;
    for (let start = 0; start <= maxAbove; start++) {
      const output = lines
        .slice(start, start + count)
        .map((line) => line.text)
        .join('\n')
        .trimEnd();
      if (lines.length >= start + count && output.split('\n').at(-1) === ending) return output;
    }
    return undefined;
  }

  /** A body with its middle put back, if scrollback still holds it. */
  async fullText({ text, whole }: Body): Promise<string> {
    const lines = whole && (await this.#between(whole.from, whole.to));
    const isHeld = lines?.[0] && whole && orderOf(lines[0]) === orderOf(whole.from);
    const full = isHeld
      ? lines
          .map((line) => line.text)
          .join('\n')
          .trimEnd()
      : text;
    return full.length <= MAX_BODY_CHARACTERS ? full : text;
  }

  async #between(from: Place, to: Place): Promise<Line[] | null> {
    let lines: Line[] = [];
    for await (const batch of this.scrollback.upFrom(to)) {
      lines = [...batch, ...lines];
      if ((lines[0]?.address ?? Number.POSITIVE_INFINITY) <= from.address) break;
      if (lines.length > MAX_BODY_LINES) return null;
    }
    return lines.filter(({ address }) => address >= from.address);
  }

  #derive(lines: Line[]): EventCollector {
    return deriveEvents(lines, this.feed.prompts, this.layout());
  }

  #before(order: string, { drafts }: EventCollector): EventDraft[] {
    const { abandoned } = this.feed;
    return [...drafts.values()].filter((draft) => draft.order < order && !abandoned.includes(draft.id)).sort(byOrder);
  }

  #withoutAgents(lines: Line[]): Line[] {
    const spans = this.agentSpans.map(({ from, to }) => ({ from: orderOf(from), to: to ? orderOf(to) : 'z' }));
    if (spans.length === 0) return lines;
    return lines.filter((line) => !spans.some(({ from, to }) => orderOf(line) >= from && orderOf(line) < to));
  }
}
