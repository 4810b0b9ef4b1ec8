const LOOK_AT = 300;

const FAILURE = [
  /(?:^|[\s[|"=])(?:ERROR|FATAL|CRITICAL|PANIC|FAIL|FAILED|FAILURE)(?:[\s\]:!|"]|$)/,
  /(?:^|[\s:])(?:[Ff]atal(?: error)?|[Ee]rror|panic)(?:\[\w+\]| [A-Z]+\d+)?:/,
  /^\s*(?:Uncaught |Unhandled )?[\w.$]*(?:Error|Exception)(?::| \[|$)/,
  /^Traceback \(most recent call last\)|^Exception in thread |^thread '.*panicked at /,
  /: (?:command not found|not found$|No such file or directory|Permission denied|Unknown command|syntax error)/,
  /^(?:npm (?:ERR!|error)|g?make(?:\[\d+\])?: \*\*\*|not ok \d|E: |error )|^\s*[✗✖✘❌] /u,
  /Segmentation fault|core dumped|\blevel"?[=:] ?"?(?:error|fatal)\b/,
];
const WORTH_A_LOOK =
  /error|exception|fa[it][la]|critical|panic|traceback|no[t ]|denied|unknown|\*\*\*|ERR!|^E: |fault|dumped|[✗✖✘❌]/iu;

const FRAME = /^\s+(?:at |File "|from \S+:\d|\d+: \S|\S+\.go:\d|\.\.\. \d+ more)/;
const CHAIN = /^(?:Caused by:|During handling of |The above exception )/;
const DETAIL =
  /^\s|^\d+ *\||^(?:goroutine \d|created by |note: |help: |stack backtrace:|exit status \d|Node\.js v|[}\]]$)|^[\w./*()-]+\(.*\)$/;
const PYTHON_HEADING = /^Traceback \(most recent/;
/** The next line is the message, whatever it looks like. */
const MESSAGE_FOLLOWS = /^Traceback \(most recent|panicked at .*:$/;

export function isFailure(line: string): boolean {
  const head = line.slice(0, LOOK_AT);
  return WORTH_A_LOOK.test(head) && FAILURE.some((pattern) => pattern.test(head));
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
