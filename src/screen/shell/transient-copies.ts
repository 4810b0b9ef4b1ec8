import type { ShellLine } from './entries.ts';
import { Prompts } from './prompts.ts';

const MAX_TYPED_LINES = 20;

/**
 * When a prompt at the top of the screen is redrawn in short, tmux takes that for a clear and keeps the long one in its
 * history. This learns the short prompt from the pair, and empties the long one, which still has its header above it.
 */
export function withoutLongCopies(lines: readonly ShellLine[], prompts: Prompts, width: number): ShellLine[] {
  const kept: ShellLine[] = [];
  for (const line of lines) {
    const short = Prompts.guessTransient(`${line.text.slice(0, 2)} `);
    const recent = short ? kept.slice(-MAX_TYPED_LINES) : [];
    const old = recent.findLast(({ text }) => prompts.split(text, width));
    const long = old && prompts.split(old.text, width);
    if (short && old && long && long.prompt.trim() !== short.trim()) {
      const command = line.text.slice(short.length).trim();
      const isCopy = long.command === '' ? command === '' && old === kept.at(-1) : command.startsWith(long.command);
      if (isCopy) {
        prompts.learnTransient(short);
        kept.splice(kept.lastIndexOf(old), MAX_TYPED_LINES, {
          ...old,
          text: long.leading + long.prompt,
          role: 'prompt',
        });
      } else if (short === prompts.lastMark && old === kept.at(-1) && long.command.endsWith('^C')) {
        // A cancelled line prints nothing, so what comes under it is the next prompt.
        prompts.learnTransient(short);
      }
    }
    kept.push(line);
  }
  return kept;
}
