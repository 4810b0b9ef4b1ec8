import { messageOf } from '../protocol/refusal.ts';
import type { EventWithBody, LogEvent } from '../protocol/types.ts';
import type { Feed } from './feed.ts';
import { Observable } from './observable.ts';
import { Throttle } from './timing.ts';

const REFRESH_REST_MS = 400;

/** An event with its body, which grows with it. */
export class OpenedEvent extends Observable {
  value: EventWithBody | undefined;
  error = '';
  #askedAt = 0;
  #refreshing = new Throttle(REFRESH_REST_MS, () => this.#load());
  #unsubscribe: () => void;

  constructor(
    private readonly feed: Feed,
    private event: LogEvent,
  ) {
    super();
    this.#unsubscribe = feed.subscribe(() => this.#follow());
    this.#follow();
    if (this.#askedAt === 0) this.#refreshing.request();
  }

  dispose(): void {
    this.#unsubscribe();
    this.#refreshing.stop();
  }

  #follow(): void {
    this.event = this.feed.events.findLast(({ id }) => id === this.event.id) ?? this.event;
    // The output of a command that runs for long comes as events of its own, and the command's stays as it is.
    const changedAt = this.event.meta?.running ? this.feed.seq : this.event.seq;
    if (changedAt === this.#askedAt && !this.error) return;
    this.#askedAt = changedAt;
    this.#refreshing.request();
  }

  async #load(): Promise<void> {
    try {
      this.value = await this.feed.withBody(this.event);
      this.error = '';
    } catch (error) {
      this.error = messageOf(error);
    }
    this.changed();
  }
}
