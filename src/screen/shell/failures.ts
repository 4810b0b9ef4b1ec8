import { closingOf } from './closings.ts';

const LOOK_AT = 300;

/** By Unix custom these put their name before a line only to complain, in whatever language. */
const TERSE_TOOLS = [
  ...['ls', 'cat', 'cp', 'mv', 'rm', 'rmdir', 'mkdir', 'ln', 'touch', 'chmod', 'chown', 'stat', 'cd', 'du', 'df'],
  ...['head', 'wc', 'sort', 'cut', 'diff', 'grep', 'find', 'sed', 'awk', 'xargs', 'env', 'kill', 'mount', 'umount'],
  ...['ssh', 'scp', 'curl', 'ping', 'nc', 'su', 'sudo', 'jq', 'git', 'merge', 'gzip', 'sh', 'bash', 'zsh', 'fish'],
  ...['unzip', 'xz', 'bzip2', 'dpkg-query', 'killall', 'sleep', 'date', 'tee', 'which'],
];
const COMPLAINT = new RegExp(`^-?(?:${TERSE_TOOLS.join('|')})(?::\\d+)?\\s?: +(?!/\\S+(?: /\\S+)*$)\\S`);
const REMARK =
  /\b(?:warn\w*|note|hint|deprecat\w+|(?:created|removing) directory|binary file matches|Job \d|terminated|suspended|ignored|not dumped)\b/i;

/** `error:` and `fatal:`, as git and the compilers translate them. */
const LABELS = [
  ...['Fehler', 'Schwerwiegend', '[Ee]rreur', 'fatal', '[Ee]rrore?', '[Ee]rro', '[Ff]out', '[Bb]łąd', 'fel'],
  ...['ödesdigert', 'hata', 'onulmaz', 'kesalahan', '[Оо]шибка', '(?:фатална )?грешка'],
  ...['(?:致命)?(?:错误|錯誤)', 'エラー', '오류'],
];
export const ERROR_LABEL = new RegExp(`^(?:${LABELS.join('|')})\\s?[:：]`);

const FAILURE = [
  /(?:^|[\s[|=]|(?<!, )")(?:ERROR|FATAL|CRITICAL|PANIC|FAIL|FAILED|FAILURE)(?:[\s\]:!|"]|$)/,
  /(?:^|[\s:])(?:[Ff]atal(?: error)?|[Ee]rror|panic)(?:\[\w+\]| [A-Z]+\d+)?:/,
  ERROR_LABEL,
  /^\s*(?:Uncaught |Unhandled )?[\w.$]*(?:Error|Exception)(?::| \[|$)/,
  /^\S+:\d+:in .*\([\w:]+(?:Error|Exception)\)$|(?:^Died|^Can't .*|compilation aborted) at \S+ line \d+\.$|^CMake Error\b/,
  /^Traceback \(most recent call last\)|^Exception in thread |^thread '.*panicked at |^Error (?:response from|from server)/,
  /: (?:command not found|not found$|No such file or directory|Permission denied|Unknown command|syntax error)/,
  /: (?:Connection (?:refused|timed out|reset)|Address already in use|No space left|No route to host|No module named)/,
  /^[a-z/][\w./+-]{0,60}: (?:\S+: )?(?:[Cc]an(?:not|'t)|[Cc]ould(?: not|n't)|[Uu]nable to|[Ff]ailed to|invalid|unrecognized) /,
  /^(?:npm (?:ERR!|error)|g?make(?:\[\d+\])?: \*\*\*|not ok \d|E: |error )|^\s*[✗✖✘❌] /u,
  /^(?:CONFLICT \(|There is no tracking information|Host key verification failed|Cannot connect to|(?:Failed|Unable) to \w+ | ! \[(?:remote )?rejected\])/,
  /Segmentation fault|core dumped|^(?:Killed|Aborted)$|\blevel"?[=:] ?"?(?:error|fatal)\b/,
];
/** One cheap test that most lines fail, so that a flood is not held to every pattern. */
const WORTH_A_LOOK =
  /[:：]|err|exception|fa[it][la]|critical|panic|traceback|no[t ]|crash|exit|unable|died|can't|conflict|rejected|fault|dumped|killed|aborted|[✗✖✘❌]/iu;

const FRAME = /^\s+(?:at |File "|from \S+:\d|\d+: \S|\S+\.go:\d|\.\.\. \d+ more)/;
const CHAIN = /^(?:Caused by:|During handling of |The above exception )/;
const DETAIL =
  /^\s|^\d+ *\||^(?:goroutine \d|created by |note: |help: |stack backtrace:|exit status \d|Node\.js v|[}\]]$)|^[\w./*()-]+\(.*\)$/;
const PYTHON_HEADING = /^Traceback \(most recent/;
/** The next line is the message, whatever it looks like. */
const MESSAGE_FOLLOWS = /^Traceback \(most recent|panicked at .*:$/;

/** Whether a line, taken by itself, reads like a failure. */
export function isFailure(line: string): boolean {
  const head = line.slice(0, LOOK_AT);
  if (!WORTH_A_LOOK.test(head)) return false;
  const closing = closingOf(head);
  // Node's version ends a crash that has been told already.
  if (closing) return closing === 'failed' || (closing === 'crashed' && !DETAIL.test(head));
  return FAILURE.some((pattern) => pattern.test(head)) || (COMPLAINT.test(head) && !isRemark(head));
}

/** A tool puts its name to this too, though nothing has gone wrong. */
export function isRemark(line: string): boolean {
  return REMARK.test(line);
}

/** Gathers the lines of one failure: a message with its stack trace, or several complaints in a row. */
export class Failure {
  #messages: string[] = [];
  #hasFrames = false;
  #awaitsMessage = false;
  #isChained = false;

  constructor(firstLine: string) {
    this.#takeMessage(firstLine);
  }

  get summary(): string {
    const telling = this.#messages.filter((message) => !PYTHON_HEADING.test(message));
    return (telling.length > 0 ? telling : this.#messages).join('\n');
  }

  /** Takes a line if it belongs to this failure. */
  absorb(line: string): boolean {
    const head = line.slice(0, LOOK_AT);
    if (CHAIN.test(head)) {
      this.#isChained = !head.startsWith('Caused');
      return true;
    }
    const isIndented = /^\s/.test(head);
    const isMessage =
      (this.#awaitsMessage && !isIndented) || (isFailure(head) && (!this.#hasFrames || this.#isChained));
    if (isMessage) {
      this.#takeMessage(head);
      return true;
    }
    this.#hasFrames ||= FRAME.test(head);
    return DETAIL.test(head);
  }

  #takeMessage(line: string): void {
    if (this.#messages.length < 6) this.#messages.push(line.slice(0, LOOK_AT).trim());
    this.#awaitsMessage = MESSAGE_FOLLOWS.test(line);
    this.#isChained = false;
  }
}
