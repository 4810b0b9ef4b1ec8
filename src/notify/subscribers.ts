import { join } from 'node:path';
import * as v from 'valibot';
import { sha256 } from '../state/sha256.ts';
import { StateFile } from '../state/state-file.ts';
import { TokenStore } from '../state/token.ts';
import { Queue } from '../util/queue.ts';

export const MAX_SUBSCRIPTIONS = 20;

const encodedBytes = (count: number) =>
  v.pipe(
    v.string(),
    v.maxLength(2 * count),
    v.check((text) => Buffer.from(text, 'base64url').length === count, `Expected ${count} bytes in base64url`),
  );

export const subscriptionSchema = v.object({
  endpoint: v.pipe(v.string(), v.maxLength(2048), v.check(isPushService, 'Expected an https address')),
  keys: v.object({ p256dh: encodedBytes(65), auth: encodedBytes(16) }),
});
const fileSchema = v.object({ token_hash: v.string(), subscriptions: v.array(subscriptionSchema) });

export type Subscription = v.InferOutput<typeof subscriptionSchema>;

/** The browsers that asked for notifications. Rotating the token drops them: a lost phone must hear no more. */
export class Subscribers {
  readonly #file: StateFile<v.InferOutput<typeof fileSchema>>;
  readonly #tokens: TokenStore;
  readonly #changes = new Queue();

  constructor(stateFolder: string) {
    this.#file = new StateFile(join(stateFolder, 'push-subscriptions.json'), 1, fileSchema);
    this.#tokens = new TokenStore(stateFolder);
  }

  async list(): Promise<Subscription[]> {
    const saved = await this.#file.read();
    return saved && saved.token_hash === (await this.#tokenHash()) ? saved.subscriptions : [];
  }

  add(subscription: Subscription): Promise<void> {
    return this.#replace(subscription.endpoint, [subscription]);
  }

  remove(endpoint: string): Promise<void> {
    return this.#replace(endpoint, []);
  }

  #replace(endpoint: string, added: Subscription[]): Promise<void> {
    return this.#changes.run(async () => {
      const token_hash = await this.#tokenHash();
      const others = (await this.list()).filter((other) => other.endpoint !== endpoint);
      await this.#file.write({ token_hash, subscriptions: [...others, ...added].slice(-MAX_SUBSCRIPTIONS) });
    });
  }

  async #tokenHash(): Promise<string> {
    return sha256(`push ${await this.#tokens.get()}`);
  }
}

/** Plain HTTP will do for a push service on this machine. */
function isPushService(endpoint: string): boolean {
  if (!URL.canParse(endpoint)) return false;
  const { protocol, hostname } = new URL(endpoint);
  return protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname));
}
