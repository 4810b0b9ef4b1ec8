const LISTS_FILES = /^(?:sudo )?(?:l[sla]?|[v]?dir|exa|eza|lsd|tree|echo|printf?|column|cat|du|wc)\b/;
const OFFERS_LIST = /^(?:Display all \d+ possibilities|zsh: do you wish to see all|--More--)/;

/** Whether some lines list the ways to complete a command, going by their look alone. */
export function isCompletionList(text: string, lines: readonly string[]): boolean {
  if (OFFERS_LIST.test(lines[0] ?? '')) return true;
  return isInColumns(lines) && (completesLastWord(text, lines) || /[/…]$/.test(text)) && !LISTS_FILES.test(text);
}

export function completesLastWord(text: string, lines: readonly string[]): boolean {
  const stem = /[^\s/=]*$/.exec(text.slice(-100))?.[0] ?? '';
  const words = new Set(lines.join(' ').trim().split(/\s+/, 1000));
  return words.size > 1 && /\D/.test(stem) && [...words].every((word) => word.startsWith(stem));
}

/** Names laid out as a line editor lists them: no single spaces, and at least two to a row. */
export function isInColumns(lines: readonly string[]): boolean {
  return /\S {2,}\S/.test(lines[0] ?? '') && lines.every((line) => !/^\s|\S \S/.test(line));
}
