import { setTimeout as delay } from 'node:timers/promises';
import { REDRAW_MS } from '../../pane/agent/half-drawn.ts';
import { isWorthALook } from '../../pane/shell/asking.ts';
import { QUIET_MS } from '../../pane/shell/waiting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { PaneStatus } from '../../protocol/types.ts';
import { steadyText } from '../../screen/fingerprint.ts';
import { findRequest } from '../../screen/request.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneInput } from '../../tmux/keyboard.ts';
import type { Landmarks } from '../../tmux/landmarks.ts';
import type { PaneKeyboard } from '../pane-keyboard.ts';
import { agentOf, readAgent } from '../reading.ts';
import { refuseTypeAhead } from './type-ahead.ts';

/** Longer than the watcher takes an agent's screen for one that is only half drawn. */
const REDRAW_PATIENCE_MS = REDRAW_MS + 100;
const QUIET_SLACK_MS = 20;
const MAX_LOOKS = 3;

/** The id of the question that input is meant for, null for none, or `ANY` if its sender has not said. */
export type Meant = string | null | typeof ANY;
export const ANY = Symbol('any question');

type Decision = (screen: Screen) => PaneInput | null;

/**
 * What tmux checks in the instant in which it gives a key, one for each try: the whole screen; then all but spinners
 * and timers; and, in a pane that never stands still, only that no prompt has moved the cursor.
 */
const LANDMARKS: ((screen: Screen) => Landmarks)[] = [
  (screen) => ({ screen, rows: rowsWhere(screen, Boolean), cursor: ['x', 'y'] }),
  (screen) => ({ screen, rows: rowsWhere(screen, isSteady), cursor: ['x', 'y'] }),
  (screen) => ({ screen, rows: [], cursor: ['x'] }),
];

/** A keyboard whose keys reach the question that they are meant for, and no other. */
export class BoundKeyboard {
  constructor(
    readonly keyboard: PaneKeyboard,
    readonly meant: Meant,
  ) {}

  get status(): PaneStatus {
    return this.keyboard.pane.record.status;
  }

  /** The agent's dialog that is meant, in the words in which the watcher last saw it. */
  get dialogText(): string | undefined {
    return this.meant === this.status.question?.id ? this.keyboard.pane.history?.agents.dialog?.text : undefined;
  }

  /** A fresh screen, on which the question that is meant is the open one. Refuses otherwise. */
  async look(): Promise<Screen> {
    const screen = await this.#read();
    this.#check(screen);
    return screen;
  }

  /** Sends what `decide` returns for a fresh screen, if that is still the pane's. Gives the screen. */
  send(decide: Decision): Promise<Screen> {
    return this.sendUnchecked((screen) => {
      this.#check(screen);
      return decide(screen);
    });
  }

  /** The same without asking for the question, which typed text may hide. `decide` must know it by other means. */
  async sendUnchecked(decide: Decision): Promise<Screen> {
    for (let attempt = 0; ; attempt++) {
      const inputState = await this.keyboard.checkWayIsClear();
      const screen = await this.#read();
      const input = decide(screen);
      if (!input) return screen;
      if (this.meant === null && !agentOf(this.status) && wouldWait(input)) await refuseTypeAhead(inputState);
      if (await this.keyboard.deliver(input, LANDMARKS[attempt]?.(screen))) return screen;
    }
  }

  /** The watcher reads the pane after the capture, so that its status is at least as new. */
  async #read(): Promise<Screen> {
    const { keyboard } = this;
    let { screen, facts } = await keyboard.pane.capture();
    if (this.meant !== ANY && !this.#isUnderstood(screen)) {
      screen =
        (await keyboard.waitFor((now) => this.#isUnderstood(now), REDRAW_PATIENCE_MS)) ?? (await keyboard.capture());
    }
    await keyboard.pane.refresh();
    for (let look = 1; look < MAX_LOOKS && this.#isRedrawnSince(screen); look++) {
      screen = await keyboard.capture();
      await keyboard.pane.refresh();
    }
    if (this.meant !== null || !this.#mayTurnOutToAsk(screen, facts.command)) return screen;

    await delay(QUIET_MS + QUIET_SLACK_MS);
    await keyboard.pane.refresh();
    return screen;
  }

  /** A program that takes single keys is known to be asking only once it has gone quiet. */
  #mayTurnOutToAsk(screen: Screen, command: string): boolean {
    const request = this.status.activity === 'running' && !agentOf(this.status) && findRequest(screen);
    return request ? isWorthALook(request, screen, command) : false;
  }

  /** The dialog that is meant is still open, but does not read as it does on this screen. */
  #isRedrawnSince(screen: Screen): boolean {
    const { dialogText } = this;
    return dialogText !== undefined && readAgent(screen, this.status)?.dialog?.text !== dialogText;
  }

  #isUnderstood(screen: Screen): boolean {
    const reading = readAgent(screen, this.status);
    return !reading || reading.input !== null || (reading.dialog !== null && !reading.dialog.isDoubtful);
  }

  #check(screen: Screen): void {
    if (this.meant === ANY) return;
    const { question } = this.status;
    const reading = readAgent(screen, this.status);
    if (this.meant === null && (question || reading?.dialog)) {
      throw new Refusal(409, 'question_changed', 'The pane is now asking a question, so nothing was sent to it.');
    }
    // The watcher keeps a question open until it is sure that what has taken its place is not half drawn.
    const isShown = !reading || reading.dialog?.text === this.dialogText;
    if (this.meant !== null && (this.meant !== question?.id || !isShown)) throw questionChanged();
  }
}

export function questionChanged(): Refusal {
  return new Refusal(409, 'question_changed', 'That question is no longer on screen, so it was not answered.');
}

/** The terminal turns C-c into a signal, and keeps everything else for a reader. */
function wouldWait(input: PaneInput): boolean {
  return !('key' in input && input.key === 'C-c');
}

function rowsWhere({ rows }: Screen, test: (row: string) => boolean): number[] {
  return rows.flatMap((row, index) => (test(row) ? index : []));
}

function isSteady(row: string): boolean {
  return row !== '' && steadyText(row) === row.replace(/\s+/g, ' ').trim();
}
