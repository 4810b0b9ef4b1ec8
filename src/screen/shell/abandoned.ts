import type { ShellEntry } from './entries.ts';

/** The line as it stood, not yet entered, at the previous capture. */
export interface Typed {
  address: number;
  text: string;
  endsInSpace: boolean;
}

/**
 * Whether the prompt line at `index` was left on the screen without being run: cancelled with Ctrl-C, printed again
 * under a list of completions, or pushed off by Ctrl-L. The entries end with the line that is being typed, if any.
 */
export function isAbandoned(
  entries: readonly ShellEntry[],
  index: number,
  typed: Typed | null,
  isAtTop: boolean,
): boolean {
  const entry = entries[index];
  if (!entry || entry.text.endsWith('^C')) return true;

  let nextIndex = index + 1;
  while (entries[nextIndex]?.isPrompt === false) nextIndex++;
  if (!entries[nextIndex]?.text.startsWith(entry.text)) return false;

  const between = entries
    .slice(index + 1, nextIndex)
    .map(({ text }) => text)
    .join(' ')
    .trim();
  if (listsCompletions(entry.text, between)) return true;

  const isCarriedOver =
    typed?.address === entry.address && typed.text === entry.text && nextIndex === entries.length - 1;
  return isCarriedOver && (between === '' ? isAtTop : typed.endsInSpace);
}

function listsCompletions(command: string, output: string): boolean {
  const stem = /[^\s/=]*$/.exec(command.slice(-100))?.[0] ?? '';
  const words = new Set(output.split(/\s+/));
  return words.size > 1 && /\D/.test(stem) && [...words].every((word) => word.startsWith(stem));
}
