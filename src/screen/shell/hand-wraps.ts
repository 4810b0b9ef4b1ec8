import { textWidth } from '../../text/width.ts';
import type { Line } from '../screen.ts';
import type { Prompts } from './prompts.ts';

/**
 * zsh wraps a long command in a way that tmux does not record, so its rows come as separate lines. This joins a prompt
 * line that reaches the edge with the next. A row that is one short may have ended in a space, unless `typed`, the
 * command as it was last seen at rest, shows that it ends there.
 */
export function joinHandWraps(
  lines: readonly Line[],
  prompts: Prompts,
  width: number,
  typed: string | undefined,
): Line[] {
  const joined: Line[] = [];
  let spare: number | null = null;

  for (const line of lines) {
    const open = joined.at(-1);
    const cells = textWidth(line.text.slice(0, 2 * width));
    const split = prompts.split(line.text, width);
    const goesOn: boolean = open !== undefined && spare !== null && !split && (spare === 0 || line.text !== '');
    if (open && goesOn) open.text += (spare === 1 && textWidth([...line.text][0] ?? '') === 1 ? ' ' : '') + line.text;
    else joined.push({ ...line });

    const isCommand: boolean = goesOn || (split !== null && split.command !== '' && line.text.endsWith(split.command));
    const endsHere = cells === width - 1 && typed !== undefined && joined.at(-1)?.text.endsWith(typed);
    spare = isCommand && !endsHere && (cells === width || cells === width - 1) ? width - cells : null;
  }
  return joined;
}
