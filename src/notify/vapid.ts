import { join } from 'node:path';
import * as v from 'valibot';
import { sha256 } from '../state/sha256.ts';
import { StateFile } from '../state/state-file.ts';
import { pageAddress } from '../text/page-address.ts';
import type { Settings } from '../tmux/settings.ts';
import { RecentMap } from '../util/recent-map.ts';

/** web-push signs for twelve hours, and Apple asks for at most one new token an hour. */
const REUSE_MS = 6 * 3600_000;
const MAX_TOKENS = 20;
const MAX_TOPIC = 32;
/** VAPID demands a contact, even from a user who has named none. */
const PLACEHOLDER_CONTACT = 'mailto:panelog@example.com';
/** Apple refuses a contact there. */
const PRIVATE_HOST = /^[^.]*$|^[\d.]+$|\.(?:localhost|local|invalid)$/;

const keysSchema = v.object({ publicKey: v.string(), privateKey: v.string() });

type Keys = v.InferOutput<typeof keysSchema>;

/** How this daemon identifies itself to push services (RFC 8292). web-push is loaded on first use. */
export class Vapid {
  readonly #file: StateFile<Keys>;
  readonly #tokens = new RecentMap<string, { header: string; signedAt: number }>(MAX_TOKENS);
  #keys: Promise<Keys> | null = null;

  constructor(
    stateFolder: string,
    private readonly settings: () => Pick<Settings, 'pushContact' | 'url'>,
  ) {
    this.#file = new StateFile(join(stateFolder, 'push-keys.json'), 1, keysSchema);
  }

  async publicKey(): Promise<string> {
    return (await this.#ownKeys()).publicKey;
  }

  /** The Authorization header for a push service. */
  async authorization(origin: string): Promise<string> {
    const [{ getVapidHeaders }, { publicKey, privateKey }] = await Promise.all([import('web-push'), this.#ownKeys()]);
    const contact = contactOf(this.settings());
    const key = `${origin} ${contact}`;
    const kept = this.#tokens.get(key);
    if (kept && Math.abs(Date.now() - kept.signedAt) < REUSE_MS) return kept.header;
    const header = getVapidHeaders(origin, contact, publicKey, privateKey, 'aes128gcm').Authorization;
    this.#tokens.set(key, { header, signedAt: Date.now() });
    return header;
  }

  /** A name for a pane that tells the push service nothing about it. */
  async topic(paneId: string): Promise<string> {
    return sha256(`topic ${paneId} ${(await this.#ownKeys()).privateKey}`).slice(0, MAX_TOPIC);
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

function contactOf({ pushContact, url }: Pick<Settings, 'pushContact' | 'url'>): string {
  if (pushContact) return pushContact;
  const page = pageAddress(url);
  return page?.protocol === 'https:' && !PRIVATE_HOST.test(page.hostname) ? page.origin : PLACEHOLDER_CONTACT;
}
