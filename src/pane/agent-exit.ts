import type { Markers } from '../screen/agent/markers.ts';
import type { Progress } from '../screen/progress.ts';
import type { Line } from '../screen/screen.ts';
import type { Prompts } from '../screen/shell/prompts.ts';

const EXIT_OUTPUT_MS = 1000;
/** An agent's last lines say how to resume it. */
const KEPT_LINES = 4;
/** They stand at most this far above the shell's prompt. */
export const SIGN_OFF_LINES = 8;
const BOX_DRAWING = /[\u2500-\u259f]/;

/** An agent that exits wipes and reprints its screen, or its whole conversation. That is not the shell's output. */
export class AgentExit {
  /** `recent` are the last lines that were read while the agent had the pane. */
  constructor(
    private readonly prompts: Prompts,
    private readonly markers: readonly Markers[],
    private recent: readonly Line[],
    private readonly leftAt: number,
  ) {}

  /** Gives what the shell's feed should read, and whether the shell has the pane back. */
  filter(progress: Progress, width: number, now: number): { kept: Progress; firstPrompt?: Line; isOver: boolean } {
    const { prompts } = this;
    const { lines, input, gap } = progress;
    if (now > this.leftAt + EXIT_OUTPUT_MS) return { kept: progress, firstPrompt: lines[0], isOver: true };

    // In a reprinted conversation, the agent's own prompts may look like a short prompt of the shell's.
    const firstPrompt = lines.find(
      ({ text }, index) => prompts.split(text, width) && (prompts.isOwn(text) || this.#hasSignedOff(lines, index)),
    );
    this.recent = [...this.recent, ...lines].slice(-SIGN_OFF_LINES);
    const end = firstPrompt ? lines.indexOf(firstPrompt) : lines.length;
    const lastLines = lines
      .slice(0, end)
      .slice(-KEPT_LINES)
      .filter(({ text }) => !BOX_DRAWING.test(text) || prompts.mayBeHeader(text, ''));
    return {
      kept: {
        ...progress,
        lines: [...lastLines, ...lines.slice(end)],
        gap: gap === 'respawned' ? gap : null,
        rewoundTo: null,
      },
      firstPrompt,
      isOver: firstPrompt !== undefined || prompts.isBefore(input),
    };
  }

  /** Whether the agent's parting text stands just above one of some lines. */
  #hasSignedOff(lines: readonly Line[], index: number): boolean {
    const above = [...this.recent, ...lines.slice(Math.max(0, index - SIGN_OFF_LINES), index)].slice(-SIGN_OFF_LINES);
    const text = above.map((line) => line.text).join('\n');
    return this.markers.some(({ exitText }) => exitText.test(text));
  }
}
