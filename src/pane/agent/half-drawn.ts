import type { AgentScreen } from '../../screen/agent/read.ts';
import type { AgentObservation } from './context.ts';
import type { PollTimer } from './poll-timer.ts';

/** How long a screen may be only half drawn. */
export const REDRAW_MS = 700;

/**
 * An agent that draws over its last frame leaves the old input box or dialog in place until it gets there, so a frame
 * that is cut short looks whole. Only the cursor tells: it is still up in the conversation.
 */
export class HalfDrawnFrames {
  #since: number | null = null;
  /** Under some dialogs the cursor is hidden, and stays wherever the last change was. */
  #restingAt = '';

  constructor(private readonly timer: PollTimer) {}

  /** A reading without its conversation, while that may be half drawn. */
  withhold(reading: AgentScreen, { screen: { cursor }, now }: AgentObservation, isAsking: boolean): AgentScreen {
    const { input, dialog } = reading;
    // A dialog that has lost its first rows seems to fill the screen.
    const isHeadless = dialog?.top === 0;
    const top = input?.top ?? (isHeadless ? dialog.optionsTop : dialog?.top);
    if (top === undefined) return reading;
    const place = `${cursor.x},${cursor.y}`;
    // The drawing has got as far as a dialog that is new, and what led to it must be logged first.
    const isDrawn = cursor.y >= top || place === this.#restingAt || (dialog !== null && !isAsking && !isHeadless);
    this.#since ??= now;
    if (!isDrawn && now < this.#since + REDRAW_MS) {
      this.timer.set(this.#since + REDRAW_MS);
      return { ...reading, blocks: null, dialog: isHeadless ? { ...dialog, isDoubtful: true } : dialog };
    }
    this.#since = null;
    this.#restingAt = place;
    return reading;
  }
}
