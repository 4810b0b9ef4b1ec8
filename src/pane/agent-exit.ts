import type { Progress } from '../screen/progress.ts';
import type { Line } from '../screen/screen.ts';
import type { Prompts } from '../screen/shell/prompts.ts';

const EXIT_OUTPUT_MS = 1000;
/** An agent's last lines say how to resume it. */
const KEPT_LINES = 4;
const BOX_DRAWING = /[\u2500-\u259f]/;

/** An agent that exits wipes and reprints its screen, or its whole conversation. That is not the shell's output. */
export class AgentExit {
  constructor(
    private readonly prompts: Prompts,
    private readonly leftAt: number,
  ) {}

  /** Gives what the shell's feed should read, and whether the shell has the pane back. */
  filter(progress: Progress, width: number, now: number): { kept: Progress; firstPrompt?: Line; isOver: boolean } {
    const { prompts } = this;
    const { lines, input, gap } = progress;
    const firstPrompt = lines.find(({ text }) => prompts.isOwn(text) && prompts.split(text, width) !== null);
    const end = firstPrompt ? lines.indexOf(firstPrompt) : lines.length;
    const lastLines = lines
      .slice(0, end)
      .slice(-KEPT_LINES)
      .filter(({ text }) => !BOX_DRAWING.test(text));
    return {
      kept: {
        ...progress,
        lines: [...lastLines, ...lines.slice(end)],
        gap: gap === 'respawned' ? gap : null,
        rewoundTo: null,
      },
      firstPrompt,
      isOver: firstPrompt !== undefined || prompts.isBefore(input) || now > this.leftAt + EXIT_OUTPUT_MS,
    };
  }
}
