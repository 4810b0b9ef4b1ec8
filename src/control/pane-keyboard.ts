import { setTimeout as delay } from 'node:timers/promises';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Consent } from '../protocol/responses.ts';
import type { PaneStatus } from '../protocol/types.ts';
import type { Screen } from '../screen/screen.ts';
import type { InputState } from '../tmux/input-state.ts';
import { deliver, type PaneInput } from '../tmux/keyboard.ts';
import type { Landmarks } from '../tmux/landmarks.ts';
import { requireConsent, requireInputState } from './consent.ts';

const POLL_MS = 20;

/** What an action gives its caller, and what it says of itself in the pane's log. */
export interface ActionOutcome<Result> {
  result: Result;
  notice: string;
}

/** The only way to a pane's keyboard. It lasts for one action, and asks tmux for consent again before every key. */
export class PaneKeyboard {
  /** Whether anything has reached the pane. */
  hasSent = false;
  /** The daemon is stopping, so a long action should wind up. */
  shouldStop = false;
  #cancellation: Refusal | null = null;

  /** `consent` is null for someone who has shown that they are at the tmux server. */
  constructor(
    private readonly socket: string,
    readonly pane: WatchedPane,
    private readonly consent: Consent | null,
  ) {}

  async checkConsent(): Promise<InputState> {
    const inputState = await requireInputState(this.socket, this.pane.id);
    if (this.consent) requireConsent(inputState, this.pane.id, this.consent);
    return inputState;
  }

  async checkWayIsClear(): Promise<InputState> {
    const inputState = await this.checkConsent();
    if (inputState.obstacle) throw unsafe(`Pane ${this.pane.id} ${inputState.obstacle}.`);
    return inputState;
  }

  /**
   * Shows `decide` the pane as it is now, and sends what it returns. Gives the screen that it decided on.
   * `decide` throws to refuse, or returns null when there is nothing to send.
   */
  async send(decide: (screen: Screen, inputState: InputState) => PaneInput | null): Promise<Screen> {
    const inputState = await this.checkWayIsClear();
    const screen = await this.capture();
    const input = decide(screen, inputState);
    if (input) await this.deliver(input);
    return screen;
  }

  /** For a caller that has just checked the way. False, with nothing sent, if the screen has lost the landmarks. */
  async deliver(input: PaneInput, landmarks?: Landmarks): Promise<boolean> {
    if (this.#cancellation) throw this.#cancellation;
    const hindrance = await deliver(this.socket, this.pane.id, input, landmarks);
    if (hindrance === 'obstructed') throw unsafe(`Pane ${this.pane.id} stopped taking keys.`);
    this.hasSent ||= hindrance === null;
    return hindrance === null;
  }

  /** Ends its waits, and has every further key refused with `reason`. */
  cancel(reason: Refusal): void {
    this.#cancellation ??= reason;
  }

  async capture(): Promise<Screen> {
    return (await this.pane.capture()).screen;
  }

  /** The first screen that passes a test, or null if none does in time. */
  waitFor(test: (screen: Screen) => boolean, timeoutMs: number): Promise<Screen | null> {
    return this.#poll(() => this.capture(), test, timeoutMs);
  }

  /** The same, for what the watcher makes of the screen. */
  async waitForStatus(test: (status: PaneStatus) => boolean, timeoutMs: number): Promise<boolean> {
    const read = async () => {
      await this.pane.refresh();
      return this.pane.record.status;
    };
    return (await this.#poll(read, test, timeoutMs)) !== null;
  }

  async #poll<Value>(read: () => Promise<Value>, test: (value: Value) => boolean, timeoutMs: number) {
    const deadline = performance.now() + timeoutMs;
    for (let isLate = false; !isLate && !this.#cancellation; ) {
      await delay(POLL_MS);
      // The last read starts after the deadline, so that a slow one cannot use up the time.
      isLate = performance.now() > deadline;
      const value = await read();
      if (test(value)) return value;
    }
    return null;
  }
}

export function unsafe(message: string): Refusal {
  return new Refusal(409, 'unsafe', message);
}
