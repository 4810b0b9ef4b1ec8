import { messageOf } from '../../protocol/refusal.ts';
import { fingerprint } from '../../screen/fingerprint.ts';
import type { Screen } from '../../screen/screen.ts';
import type { InputState } from '../../tmux/input-state.ts';
import type { PaneInput } from '../../tmux/keyboard.ts';
import { type PaneKeyboard, unsafe } from '../pane-keyboard.ts';
import { isSameScreen } from '../reading.ts';
import { draw, ENTER_ALTERNATE_SCREEN, LEAVE_ALTERNATE_SCREEN } from '../tty.ts';
import type { Findings, ProbedPane, ProbeScreens, ProbeStep, Recipe } from './recipe.ts';

const OUTWARD_MS = 15_000;
const WAY_BACK_MS = 30_000;
/** How long a key may take to show, if it may also do nothing; and if it must do something. */
const REACTION_MS = { optional: 400, required: 4000 };

export interface ProbeReport {
  findings: Findings;
  /** Why it turned back before the end. */
  cutShort: string | null;
  /** What it is known not to have read. */
  unread?: string;
  /** Why the pane is not as it was found. */
  failure: string | null;
}

/** Carries out one recipe: its steps, its way back, and the check that the pane is as it was. */
export class ProbeRun {
  readonly #screens: ProbeScreens;
  #screen: Screen;
  #cutShort: string | null = null;
  #isDisturbed = false;

  constructor(
    private readonly keyboard: PaneKeyboard,
    private readonly recipe: Recipe,
    private readonly inputState: InputState,
    found: ProbedPane,
  ) {
    this.#screens = { found, frames: [] };
    this.#screen = found.screen;
  }

  async run(): Promise<ProbeReport> {
    const failure = await this.#goAndReturn().then(() => null, messageOf);
    const findings = this.recipe.readFindings(this.#screens);
    const cutShort = findings.hasGap ? 'two pages did not overlap' : this.#cutShort;
    return { findings, cutShort, unread: findings.unread, failure };
  }

  async #goAndReturn(): Promise<void> {
    const { screen: found } = this.#screens.found;
    const backdrop = found.alternate ? undefined : this.recipe.backdrop?.(found);
    const walk = async () => {
      await this.#goOut();
      await this.#comeBack();
    };
    await (backdrop === undefined ? walk() : this.#onAlternateScreen(backdrop, walk));

    const retouch = found.alternate && this.recipe.retouch?.(found, await this.keyboard.capture());
    if (retouch) await draw(this.inputState.tty, retouch);
    const isAsFound = (screen: Screen) => this.#fingerprint(screen) === this.#fingerprint(found);
    if (!(await this.keyboard.waitFor(isAsFound, REACTION_MS.required))) throw unsafe('Its screen is different.');
  }

  async #onAlternateScreen(backdrop: string, walk: () => Promise<void>): Promise<void> {
    const { tty } = this.inputState;
    await draw(tty, ENTER_ALTERNATE_SCREEN + backdrop);
    try {
      this.#screen = (await this.keyboard.waitFor(({ alternate }) => alternate, REACTION_MS.required)) ?? this.#screen;
      await walk();
      await draw(tty, LEAVE_ALTERNATE_SCREEN);
    } catch (error) {
      // The old screen would hide what the program now holds, such as a recalled line that Enter would run.
      await draw(tty, `${LEAVE_ALTERNATE_SCREEN}\r\n${redrawn(await this.keyboard.capture())}`);
      throw error;
    }
  }

  async #goOut(): Promise<void> {
    const deadline = performance.now() + OUTWARD_MS;
    for (const step of this.recipe.steps) {
      let presses = 0;
      for await (const pressed of this.#repeat(step)) {
        this.#screens.frames.push({ ...this.#screen, pressed });
        if (this.#isDisturbed) this.#cutShort = 'someone used the terminal';
        if (performance.now() > deadline) this.#cutShort = 'its time was up';
        if (this.keyboard.shouldStop) this.#cutShort = 'the daemon was stopped';
        if (++presses === step.limit && !step.until?.(this.#screen, this.#screens))
          this.#cutShort = 'it reached its limit';
        if (this.#cutShort) return;
      }
    }
  }

  async #comeBack(): Promise<void> {
    const deadline = performance.now() + WAY_BACK_MS;
    for (const step of this.recipe.wayBack) {
      for await (const _ of this.#repeat(step)) {
        if (performance.now() > deadline) throw unsafe('The way back took too long.');
      }
    }
    const isBack = (screen: Screen) => this.recipe.wayBack.at(-1)?.until?.(screen, this.#screens) ?? true;
    if (!(await this.keyboard.waitFor(isBack, REACTION_MS.required))) throw unsafe('The program did not go back.');
  }

  /** Yields after each press of a step. */
  async *#repeat(step: ProbeStep): AsyncGenerator<PaneInput> {
    const { press, until, limit = 1, patience = 1, mustMove } = step;
    const isOver = (screen: Screen) => until?.(screen, this.#screens) ?? false;
    for (let presses = 0, stalls = 0; presses < limit && stalls < patience && !isOver(this.#screen); presses++) {
      const input = typeof press === 'function' ? press(this.#screens) : press;
      const before = await this.keyboard.send((screen, inputState) => {
        this.#check(screen, inputState);
        this.#screen = screen;
        return isOver(screen) ? null : input;
      });
      if (isOver(before)) return;
      this.#screen = await this.#settle(before, mustMove ? REACTION_MS.required : REACTION_MS.optional);
      stalls = isSameScreen(before, this.#screen) ? stalls + 1 : 0;
      yield input;
    }
  }

  #check(screen: Screen, { pid, command, userActivity }: InputState): void {
    const { width, height } = this.#screens.found.screen;
    if (pid !== this.inputState.pid || command !== this.inputState.command)
      throw unsafe('Another program took the pane.');
    if (screen.width !== width || screen.height !== height) throw unsafe('The pane was resized.');
    this.#checkNoTyping(this.#screen, screen);
    if (!this.recipe.expects(screen, this.#screens)) throw unsafe('The screen was not what the probe expected.');
    // It may only have been the mouse, or a key in the popup. While the screen is in order, going back is safe.
    if (userActivity !== this.inputState.userActivity) this.#isDisturbed = true;
  }

  #checkNoTyping(earlier: Screen, later: Screen): void {
    if (this.recipe.showsTyping?.(earlier, later)) throw unsafe('Someone typed in it.');
  }

  /** Waits for a key to show, and then for the same finished frame twice. */
  async #settle(before: Screen, reactionMs: number): Promise<Screen> {
    const moved = await this.keyboard.waitFor((screen) => !isSameScreen(screen, before), reactionMs);
    if (!moved) return before;

    let previous = moved;
    await this.keyboard.waitFor((screen) => {
      this.#checkNoTyping(previous, screen);
      const isSteady = isSameScreen(previous, screen);
      previous = screen;
      return isSteady && this.recipe.expects(screen, this.#screens);
    }, REACTION_MS.required);
    return previous;
  }

  #fingerprint(screen: Screen): string {
    return `${screen.alternate} ${fingerprint(this.recipe.view?.(screen, this.#screens) ?? screen.rows)}`;
  }
}

/** Terminal output that draws a screen down to its cursor, starting on the current row. */
function redrawn({ styled, cursor }: Screen): string {
  return `${styled.slice(0, cursor.y + 1).join('\r\n')}\x1b[m\x1b[${cursor.x + 1}G`;
}
