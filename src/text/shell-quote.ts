/** Joins words into a POSIX shell command line in which each stays one word. */
export function shellQuote(...words: string[]): string {
  return words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>`])+/g;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g;

/** The words of a command line, without their quotes and with nothing expanded. Operators only part words. */
export function shellWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) =>
    word.replace(QUOTED, (_, single, double, escaped) => single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped),
  );
}
