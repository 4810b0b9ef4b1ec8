import { NEEDS, needOf } from '../log/need.ts';
import type { Need, PaneDigest } from '../protocol/responses.ts';
import type { Pane } from '../protocol/types.ts';
import type { Client } from './client.ts';
import { Observable } from './observable.ts';
import { Throttle } from './timing.ts';

/** Some tunnels count requests, and a busy pane changes many times a second. */
const DIGEST_REST_MS = 2000;

export interface PaneGroup {
  need: Need;
  panes: PaneDigest[];
}

/** The live panes by need, each with the daemon's digest of what is unread in it. */
export class Overview extends Observable {
  hasSummarizer = false;
  /** Whether the first digest has come or failed. Until then the order may still change. */
  isReady = false;
  #digests = new Map<string, PaneDigest>();
  #refreshing = new Throttle(DIGEST_REST_MS, () => this.#refresh());
  #unsubscribes: (() => void)[];

  constructor(private readonly client: Client) {
    super();
    this.#unsubscribes = [client.subscribe(() => this.#follow()), client.onForget((id) => this.#digests.delete(id))];
    this.#follow();
  }

  /** Most in need first, without empty groups. */
  get groups(): PaneGroup[] {
    const ids = new Set([...this.#digests.keys(), ...this.client.panes.keys()]);
    const panes = [...ids].flatMap((id) => this.digestOf(id) ?? []);
    const groups = NEEDS.map((need) => ({ need, panes: panes.filter((pane) => pane.need === need) }));
    return groups.filter((group) => group.panes.length > 0);
  }

  digestOf(paneId: string): PaneDigest | undefined {
    const pane = this.client.panes.get(paneId);
    if (!pane) return undefined;
    const digest = this.#lastDigest(pane);
    const need = digest && hasSameNeed(digest, pane) ? digest.need : needOf(pane);
    return { milestones: [], files: [], failures: [], ...digest, ...pane, need };
  }

  dispose(): void {
    for (const unsubscribe of this.#unsubscribes) unsubscribe();
    this.#refreshing.stop();
  }

  /** A digest of another log tells of what has been forgotten. */
  #lastDigest({ pane_id, log_id }: Pane): PaneDigest | undefined {
    const digest = this.#digests.get(pane_id);
    return digest?.log_id === log_id ? digest : undefined;
  }

  #follow(): void {
    const isBehind = [...this.client.panes.values()].some((pane) => {
      const digest = this.#lastDigest(pane);
      return !digest || !hasSameNeed(digest, pane) || !hasSameNews(digest, pane);
    });
    if (this.client.isReady && (isBehind || !this.isReady)) this.#refreshing.request();
    this.changed();
  }

  async #refresh(): Promise<void> {
    // Without a digest the live panes are still right, and the next change asks again.
    const digest = await this.client.api.digest().catch(() => undefined);
    if (digest) {
      this.#digests = new Map(digest.panes.map((pane) => [pane.pane_id, pane]));
      this.hasSummarizer = digest.summarizer;
    }
    this.isReady = true;
    this.changed();
  }
}

/** An event can grow, and a full log can rotate, while the count stays the same. */
function hasSameNews(before: Pane, now: Pane): boolean {
  return before.unread === now.unread && (now.unread === 0 || before.events_seq === now.events_seq);
}

function hasSameNeed(before: Pane, now: Pane): boolean {
  return needOf(before) === needOf(now);
}
