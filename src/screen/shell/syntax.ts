const QUOTED_OR_COMMENT = /\\[\s\S]|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|(?<=^|\s)#.*/g;
const HEREDOC = /(?<!<)<<-? ?['"]?([A-Za-z_]\w*)['"]?/;
const KEYWORD =
  /(?<=^|[;&|\n({]|\b(?:do|then|else)\s)\s{0,40}(if|for|while|until|case|select|begin|switch|fi|done|esac|end)(?=[\s;]|$)/g;
const CLOSERS = new Set(['fi', 'done', 'esac', 'end']);

const CLEARS = /(?:^|[;&|({]\s*|\btput |=\S+ )(?:clear|reset|cls)(?=$|[\s;&|)])|\\(?:e|033|x1b)(?:c|\[[23]J)/i;
const BUILTINS =
  `. : [ [[ (( alias autoload bg bindkey break builtin case cd command compdef deactivate declare dirs disown
  echo emulate eval exec exit export false fc fg for function functions hash history if jobs kill let local noglob popd
  print printf pushd pwd read readonly rehash repeat return set setopt shift source test trap true type typeset ulimit
  umask unalias unfunction unset unsetopt until wait whence which while zle zmodload zstyle {`.split(/\s+/);

/** bash's `> `, zsh's `for dquote> `, and the lone mark that themes such as starship draw. */
export const CONTINUATION_PROMPT = /^(?:(?:[a-z]+ ){0,5}[a-z]*>|[∙·…⋯›»▶▷↪]{1,3}|❯❯|\.\.\.)(?: |$)/;

const PARSER_STATE =
  /^(?:(?:for(?:each)?|while|until|repeat|select|if|then|elif(?:-then)?|else|case|function|(?:cur|sub)sh|math|cond|array|cmd(?:and|or|subst)|(?:err)?pipe|heredocd?|[bd]?quote|brace(?:param)?)\b ?){1,6}/;

const FISH_PARSE_ERROR =
  /^fish: (?:Unexpected|Expected|Unsupported|Missing|Invalid token|Variables cannot|'\w+' (?:builtin not|outside|while not)|\$\S+ is not)/;

export function isParseError(line: string): boolean {
  return FISH_PARSE_ERROR.test(line);
}

/** zsh can start a continuation prompt by naming what is still open. */
export function withoutParserState(line: string): string {
  return line.replace(PARSER_STATE, '');
}

export function clearsScreen(command: string): boolean {
  return CLEARS.test(command.trim());
}

/** Whether a shell has to start a program, and wait for it, to run this. An alias or a function may not. */
export function needsProgram(command: string): boolean {
  const [word = ''] = command.trim().split(/[\s;]/, 1);
  return !BUILTINS.includes(word) && !/[=(#]/.test(word) && !/&[!|]?$/.test(command);
}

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
