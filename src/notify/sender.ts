import { messageOf } from '../protocol/refusal.ts';
import type { PushMessage } from '../protocol/responses.ts';
import { oneLine } from '../text/text.ts';
import { RecentMap } from '../util/recent-map.ts';
import type { Channel, Dispatch } from './channel.ts';
import { MAX_SUBSCRIPTIONS, type Subscribers, type Subscription } from './subscribers.ts';
import type { Vapid } from './vapid.ts';

const TIMEOUT_MS = 15_000;
/** How long a message is worth delivering: to a phone that is offline, or through a service that is busy. */
const TTL_SECONDS = 4 * 3600;
const GONE = [404, 410];
/** The pause before each try. There is another when the service is busy or cannot be reached. */
const PAUSES_MS = [0, 1000, 10_000, 60_000];
const MAX_REASON = 200;

interface PostFailure {
  /** Null when the service could not be reached. */
  status: number | null;
  reason: string;
}

/** Encrypts messages and posts them to each subscriber's push service (RFC 8030). */
export class PushSender implements Channel {
  /** By endpoint, the time that its last Retry-After named. It holds back every message, not only the one refused. */
  readonly #busyUntil = new RecentMap<string, number>(MAX_SUBSCRIPTIONS);

  constructor(
    private readonly vapid: Vapid,
    private readonly subscribers: Subscribers,
    private readonly onError: (error: unknown) => void,
  ) {}

  async isInUse(): Promise<boolean> {
    return (await this.subscribers.list()).length > 0;
  }

  async send(dispatch: Dispatch): Promise<void> {
    const deliveries = (await this.subscribers.list()).map((subscription) =>
      // The rest of the address is as good as a password.
      this.#deliver(subscription, dispatch).catch((error) =>
        this.onError(`A notification through ${new URL(subscription.endpoint).host} failed: ${messageOf(error)}`),
      ),
    );
    await Promise.all(deliveries);
  }

  async #deliver(subscription: Subscription, { message, isCurrent }: Dispatch): Promise<void> {
    const { endpoint } = subscription;
    const expiresAt = performance.now() + TTL_SECONDS * 1000;
    let failure: PostFailure | null = null;
    for (const pauseMs of PAUSES_MS) {
      await this.#waitForTurn(endpoint, performance.now() + pauseMs, expiresAt);
      const isSubscribed = (await this.subscribers.list()).some((other) => other.endpoint === endpoint);
      if (!isSubscribed || !isCurrent()) return;

      failure = await this.#post(subscription, message).catch(unreachable);
      if (!failure) return;
      if (GONE.includes(failure.status ?? 0)) return this.subscribers.remove(endpoint);
      if (!isPassing(failure)) break;
    }
    throw new Error(failure?.reason);
  }

  async #waitForTurn(endpoint: string, notBefore: number, expiresAt: number): Promise<void> {
    for (;;) {
      const turn = Math.max(notBefore, this.#busyUntil.get(endpoint) ?? 0);
      const waitMs = turn - performance.now();
      if (turn > expiresAt) throw new Error(`the service takes none for ${Math.ceil(waitMs / 1000)} s.`);
      if (waitMs <= 0) return;
      await new Promise((resolve) => setTimeout(resolve, waitMs));
    }
  }

  async #post(subscription: Subscription, message: PushMessage): Promise<PostFailure | null> {
    const { generateRequestDetails } = await import('web-push');
    const { endpoint, method, headers, body } = generateRequestDetails(subscription, JSON.stringify(message), {
      headers: { Authorization: await this.vapid.authorization(new URL(subscription.endpoint).origin) },
      // A message that the service still holds for this pane is replaced.
      topic: await this.vapid.topic(message.pane_id),
      TTL: TTL_SECONDS,
      urgency: 'high',
    });
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(endpoint, { method, headers, body, signal, redirect: 'error' });
    const reply = await response.text().catch(() => '');
    if (response.ok) return null;

    const retryAt = performance.now() + retryDelayMs(response.headers.get('retry-after') ?? '');
    if (retryAt > (this.#busyUntil.get(endpoint) ?? 0)) this.#busyUntil.set(endpoint, retryAt);
    return {
      status: response.status,
      reason: oneLine(`HTTP ${response.status} ${withoutSecret(reply, endpoint)}`, MAX_REASON),
    };
  }
}

/** `fetch` says only that it failed, and keeps the reason in `cause`. */
function unreachable(error: Error): PostFailure {
  return { status: null, reason: messageOf(error.cause ?? error) };
}

function isPassing({ status }: PostFailure): boolean {
  return status === null || status === 429 || status >= 500;
}

/** Retry-After is seconds or a date. NaN when it is neither. */
function retryDelayMs(header: string): number {
  return /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
}

/** An error page may quote the path that was asked for. */
function withoutSecret(reply: string, endpoint: string): string {
  const { pathname } = new URL(endpoint);
  return pathname === '/' ? reply : reply.replaceAll(pathname, '/…');
}
