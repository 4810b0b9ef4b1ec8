import type { PaneStore } from '../log/pane-store.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import type { StreamMessage } from '../protocol/types.ts';
import type { ListedClient } from '../tmux/clients.ts';
import type { Listing } from '../tmux/listing.ts';
import type { Clock } from '../util/clock.ts';

/** The least time between two listings that news asks for. */
const REST_MS = 500;

/** How far each pane's log had come at one moment. */
type LogPositions = Map<WatchedPane, { logId: string; seq: number }>;

type Keys = Pick<Listing, 'clients' | 'lastKeys'>;

/**
 * Marks as read what someone at a terminal had in front of them when they pressed a key. tmux dates a key only to the
 * second, too roughly to tell Enter from a key after the failure that it caused. But a key that one listing shows, and
 * the one before did not, came after all that was logged before that one. So news in sight asks for a listing.
 */
export class ReadAtDesk {
  #last: (Keys & { positions: LogPositions }) | null = null;
  #restsUntil = Number.NEGATIVE_INFINITY;
  #isListingDue = false;

  constructor(
    private readonly clock: Clock,
    private readonly store: Pick<PaneStore, 'isViewed'>,
    private readonly askForListing: () => void,
  ) {}

  /** While a feed is open the keys are most likely the popup's, which covers the pane and knows what it has shown. */
  positionsOf(panes: readonly WatchedPane[]): LogPositions {
    const uncovered = panes.filter(({ id }) => !this.store.isViewed(id));
    return new Map(uncovered.map((pane) => [pane, { logId: pane.record.log.id, seq: pane.record.log.seq }]));
  }

  /** `positions` are from just before tmux was asked. */
  noteListing(listing: Listing, positions: LogPositions): void {
    const { clients, lastKeys, settings } = listing;
    const last = this.#last;
    this.#last = settings.readAtDesk ? { clients, lastKeys, positions } : null;
    if (!last || !settings.readAtDesk) return;
    const inSight = new Set([...seenAtKeys(last.clients, clients), ...seenAtDetaching(last, listing)]);
    for (const [pane, { logId, seq }] of last.positions) {
      if (!inSight.has(pane.id) || this.store.isViewed(pane.id)) continue;
      const { log } = pane.record;
      if (log.id === logId && log.unread.length > 0) pane.markSeen(seq);
    }
  }

  noteMessage({ type, data }: StreamMessage): void {
    if (type !== 'event' || data.event.news_seq !== data.event.seq || this.#isListingDue) return;
    if (!this.#last?.clients.some(({ panes }) => panes.includes(data.pane_id))) return;
    this.#isListingDue = true;
    this.clock.after(Math.max(0, this.#restsUntil - this.clock.now()), () => {
      this.#isListingDue = false;
      this.#restsUntil = this.clock.now() + REST_MS;
      this.askForListing();
    });
  }
}

function seenAtKeys(earlier: readonly ListedClient[], clients: readonly ListedClient[]): string[] {
  return clients.flatMap(({ pid, keyAt, isFocused, panes }) => {
    const before = earlier.find((client) => client.pid === pid);
    // A screen that locks while nobody is there takes the focus away.
    if (before?.isFocused && !isFocused) return [];
    // The key may be the one that left a window, or came to it.
    return keyAt === null || keyAt === before?.keyAt ? [] : [...panes, ...(before?.panes ?? [])];
  });
}

/** Only its session still tells whether a client left by a key or lost its connection, if no other can have pressed it. */
function seenAtDetaching(earlier: Keys, now: Keys): string[] {
  const stays = ({ pid, sessionId }: ListedClient): boolean =>
    now.clients.some((client) => client.pid === pid && client.sessionId === sessionId);
  const left = earlier.clients.filter((client) => !stays(client));
  return left.flatMap(({ pid, sessionId, panes }) => {
    const keyAt = now.lastKeys.get(sessionId) ?? 0;
    const mayBeAnother = [...left, ...now.clients.filter((client) => client.keyAt === keyAt)].some(
      (other) => other.pid !== pid && other.sessionId === sessionId,
    );
    return keyAt > (earlier.lastKeys.get(sessionId) ?? 0) && !mayBeAnother ? panes : [];
  });
}
