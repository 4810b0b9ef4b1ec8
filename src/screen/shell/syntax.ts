const QUOTED_OR_COMMENT = /\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|(?<=^|\s)#.*/g;
const HEREDOC = /(?<!<)<<-? ?['"]?([A-Za-z_]\w*)['"]?/;
const KEYWORD =
  /(?<=^|[;&|\n({]|\b(?:do|then|else)\s)\s{0,40}(if|for|while|until|case|select|begin|switch|fi|done|esac|end)(?=[\s;]|$)/g;
const CLOSERS = new Set(['fi', 'done', 'esac', 'end']);

/** bash's `> `, and zsh's `for dquote> `. */
export const CONTINUATION_PROMPT = /^(?:[a-z]+ ){0,5}[a-z]*>(?: |$)/;

/** Whether a shell would ask for another line before running this. */
export function isIncomplete(command: string): boolean {
  const heredoc = HEREDOC.exec(command);
  if (heredoc && !command.includes('((')) return !command.split('\n').some((line) => line.trim() === heredoc[1]);

  const bare = command.replace(QUOTED_OR_COMMENT, (match) => (match.startsWith('#') ? '' : '_')).trimEnd();
  if (/['"]|(?:\\|\||&&)$/.test(bare)) return true;
  const opened = [...bare.matchAll(KEYWORD)].reduce((depth, [, word = '']) => depth + (CLOSERS.has(word) ? -1 : 1), 0);
  return opened > 0 || count(bare, /[({]/g) > count(bare, /[)}]/g);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
