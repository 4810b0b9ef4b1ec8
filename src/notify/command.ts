import { setMaxListeners } from 'node:events';
import { runUserCommand } from '../process/user-command.ts';
import { messageOf } from '../protocol/refusal.ts';
import { pageAddress } from '../text/page-address.ts';
import type { Settings } from '../tmux/settings.ts';
import type { Channel, Dispatch } from './channel.ts';

const TIMEOUT_MS = 10_000;

/** Hands each notification to `@panelog-notify-command`. */
export class NotifyCommand implements Channel {
  readonly #stopping = new AbortController();

  constructor(
    private readonly settings: () => Pick<Settings, 'notifyCommand' | 'url'>,
    private readonly onError: (error: unknown) => void,
    private readonly timeoutMs = TIMEOUT_MS,
  ) {
    setMaxListeners(0, this.#stopping.signal);
  }

  isInUse(): boolean {
    return this.settings().notifyCommand !== '';
  }

  async send({ message }: Dispatch): Promise<void> {
    const { notifyCommand, url } = this.settings();
    const page = pageAddress(url);
    const link = page ? new URL(`#/pane/${message.pane_id.slice(1)}`, page).href : '';
    await runUserCommand({
      name: '@panelog-notify-command',
      command: notifyCommand,
      input: `${JSON.stringify({ ...message, url: link })}\n`,
      env: {
        PANELOG_PANE_ID: message.pane_id,
        PANELOG_TITLE: message.title,
        PANELOG_BODY: message.body,
        PANELOG_URL: link,
      },
      timeoutMs: this.timeoutMs,
      signal: this.#stopping.signal,
    }).catch((error) => this.onError(messageOf(error)));
  }

  stop(): void {
    this.#stopping.abort();
  }
}
