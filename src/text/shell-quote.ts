/** Joins words into a POSIX shell command line in which each stays one word. */
export function shellQuote(...words: string[]): string {
  return words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/**
 * A command of several lines as one line that does the same in sh, bash, zsh and fish 3.4 or later. Backslashes stand
 * outside the quotes because fish reads them inside, and `!` because an old bash expands it there.
 */
export function asOneLine(lines: readonly string[]): string {
  const words = lines.map((line) => `'${line.replace(/['\\!]/g, "'\\$&'")}'`);
  return `eval "$(printf '%s\\n' ${words.join(' ')})"`;
}

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>`])+/g;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g;

/** The words of a command line, without their quotes and with nothing expanded. Operators only part words. */
export function shellWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) =>
    word.replace(QUOTED, (_, single, double, escaped) => single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped),
  );
}
