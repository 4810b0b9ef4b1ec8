import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as v from 'valibot';
import { messageOf } from '../protocol/refusal.ts';
import type { PushMessage } from '../protocol/responses.ts';
import { StateFile } from '../state/state-file.ts';
import type { Subscribers, Subscription } from './subscribers.ts';

const TIMEOUT_MS = 15_000;
/** How long a push service keeps a message for a phone that is offline. */
const TTL_SECONDS = 4 * 3600;
/** VAPID demands a contact, and a user's own is none of the push service's business. */
const SUBJECT = 'mailto:panelog@example.com';
const GONE = [404, 410];
/** The pause before each further try, when the service is busy or cannot be reached. */
const RETRY_MS = [1000, 10_000, 60_000];

const keysSchema = v.object({ publicKey: v.string(), privateKey: v.string() });

type Keys = v.InferOutput<typeof keysSchema>;

/** Encrypts messages and posts them to each subscriber's push service. web-push is loaded on first use. */
export class PushSender {
  readonly #file: StateFile<Keys>;
  #keys: Promise<Keys> | null = null;

  constructor(
    stateFolder: string,
    private readonly subscribers: Subscribers,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#file = new StateFile(join(stateFolder, 'push-keys.json'), 1, keysSchema);
  }

  async publicKey(): Promise<string> {
    return (await this.#ownKeys()).publicKey;
  }

  async send(message: PushMessage): Promise<void> {
    const deliveries = (await this.subscribers.list()).map((subscription) =>
      // The rest of the address is as good as a password.
      this.#deliver(subscription, message).catch((error) =>
        this.onError(`A notification through ${new URL(subscription.endpoint).host} failed: ${messageOf(error)}`),
      ),
    );
    await Promise.all(deliveries);
  }

  async #deliver(subscription: Subscription, message: PushMessage): Promise<void> {
    const post = () => this.#post(subscription, message).catch((error: Error) => error);
    let outcome = await post();
    for (const pauseMs of RETRY_MS) {
      if (typeof outcome === 'number' && outcome !== 429 && outcome < 500) break;
      await delay(pauseMs);
      if (!(await this.subscribers.list()).some(({ endpoint }) => endpoint === subscription.endpoint)) return;
      outcome = await post();
    }
    if (typeof outcome !== 'number') throw outcome;
    if (GONE.includes(outcome)) await this.subscribers.remove(subscription.endpoint);
    else if (outcome >= 300) throw new Error(`HTTP ${outcome}`);
  }

  /** Gives the HTTP status. */
  async #post(subscription: Subscription, message: PushMessage): Promise<number> {
    const webPush = await import('web-push');
    const { endpoint, method, headers, body } = webPush.generateRequestDetails(subscription, JSON.stringify(message), {
      vapidDetails: { subject: SUBJECT, ...(await this.#ownKeys()) },
      TTL: TTL_SECONDS,
      urgency: 'high',
    });
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(endpoint, { method, headers, body, signal, redirect: 'error' });
    await response.body?.cancel();
    return response.status;
  }

  #ownKeys(): Promise<Keys> {
    this.#keys ??= this.#readOrMakeKeys().catch((error) => {
      this.#keys = null;
      throw error;
    });
    return this.#keys;
  }

  /** After new keys, each page subscribes again when it is next opened. */
  async #readOrMakeKeys(): Promise<Keys> {
    const saved = await this.#file.read();
    if (saved) return saved;
    const keys = (await import('web-push')).generateVAPIDKeys();
    await this.#file.write(keys);
    return keys;
  }
}
