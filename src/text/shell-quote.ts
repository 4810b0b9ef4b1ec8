/** Joins words into a POSIX shell command line in which each stays one word. */
export function shellQuote(...words: string[]): string {
  return words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}
