import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import * as v from 'valibot';
import { createOnce } from './create-once.ts';
import { TOKEN_FILE } from './daemon-address.ts';
import { StateFile } from './state-file.ts';

const VERSION = 1;

/** The secret that opens one socket's daemon. It lasts until it is rotated. */
export class TokenStore {
  readonly #file: StateFile<{ token: string }>;

  constructor(stateFolder: string) {
    this.#file = new StateFile(
      join(stateFolder, TOKEN_FILE),
      VERSION,
      v.object({ token: v.pipe(v.string(), v.minLength(16)) }),
    );
  }

  /** Makes one on first use. */
  async get(): Promise<string> {
    const stored = await this.#file.inspect();
    if (stored.status === 'ok') return stored.value.token;
    if (stored.status !== 'missing') {
      throw new Error(`Cannot read the token in ${this.#file.path}. "panelog token --rotate" makes a new one.`);
    }
    createOnce(this.#file.path, `${JSON.stringify({ v: VERSION, token: newToken() })}\n`);
    return this.get();
  }

  async rotate(): Promise<string> {
    const token = newToken();
    await this.#file.write({ token });
    return token;
  }
}

function newToken(): string {
  return randomBytes(24).toString('hex');
}
