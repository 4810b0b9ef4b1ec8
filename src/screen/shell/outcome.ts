import type { EventMeta } from '../../protocol/types.ts';
import { type Closing, closingOf } from './closings.ts';
import { ERROR_LABEL, isFailure, isRemark } from './failures.ts';

/** These show text that others wrote, so an error in it is not theirs unless they put their name to it. */
const VIEWER =
  /^(?:sudo )?(cat|bat|head|tail|less|[ezf]?grep|rg|ag|diff|man|history|journalctl|dmesg|git (?:log|show|diff|grep|blame)|(?:docker|podman|kubectl)(?: compose)? logs)\b[^;&]*$/;
const OWN_COMPLAINT = /^(?:fatal|error|Error (?:response )?from \w+|-?\w*sh(?::\d+)?):/;
const PROGRAM_AND_OPERAND = /^([\w.+-]+)(?: \(child\))?\s?: (\S+?)\s?[:：]/;
const USAGE = /^usage: /i;
const ASKS_FOR_HELP = /(?:^| )(?:--?h(?:elp)?|help|-\?)(?: |$)/;
const INTERRUPT = /^\^[CZ]|^KeyboardInterrupt$/;

/** A run lists its failures and prints its key hints after its summary. More lines than this mean that it went on. */
const ROWS_UNDER_SUMMARY = 20;
const IS_SERVING = /\b(?:listening|ready in|(?:running|started|serving) (?:at|on)|startup complete)\b/i;
/** What still belongs to a crash: its trace, and the watcher's word that it waits. */
const AFTERMATH = /^\s|^Traceback|\b(?:waiting|watching)\b|\bpress /i;
const SOURCE = /^\[[a-z][\w:@/-]*\]|^[\w.-]+ +\|/i;

/**
 * How a command seems to have ended, for when no exit code says. The last line that tells anything decides, so a
 * closing summary outweighs the errors above it. `passed` is said only where there were such errors.
 */
export function guessOutcome(command: string, output: readonly string[]): EventMeta['guess'] {
  const lines = output.filter((line) => line.trim() !== '');
  const words = new Set(command.split(/[\s;&|'"]+/));
  const lastFailure = lines.findLastIndex((line) => isFailure(line) || isComplaintAbout(words, line));
  const viewer = VIEWER.exec(command)?.[1];
  if (lastFailure === -1) {
    return !viewer && USAGE.test(lines[0] ?? '') && !ASKS_FOR_HELP.test(command) ? 'failed' : undefined;
  }
  if (viewer) {
    const labels = viewer.startsWith('git') ? [OWN_COMPLAINT, ERROR_LABEL] : [OWN_COMPLAINT];
    const isOwn = (line: string) =>
      line.startsWith(`${viewer}:`) || (lines.length <= 3 && labels.some((label) => label.test(line)));
    return lines.some(isOwn) ? 'failed' : 'passed';
  }
  const summary = lastSummary(lines);
  const isOutweighed = summary?.closing === 'passed' && summary.index > lastFailure;
  return isOutweighed || lines.slice(lastFailure).some((line) => INTERRUPT.test(line)) ? 'passed' : 'failed';
}

/** `tar: a.tgz: …` names a program and its operand, which is how Unix tools complain in every language. */
function isComplaintAbout(words: ReadonlySet<string>, line: string): boolean {
  const [, program = '', operand = ''] = PROGRAM_AND_OPERAND.exec(line) ?? [];
  return program !== '' && words.has(program) && words.has(operand) && !isRemark(line);
}

/** The line in which a program that is still running last said that it is broken, unless it has recovered since. */
export function findCrash(output: readonly string[]): string | null {
  const lines = output.filter((line) => line.trim() !== '');
  const summary = lastSummary(lines);
  if (!summary || summary.closing === 'passed') return null;

  const line = lines[summary.index] ?? '';
  const source = SOURCE.exec(line)?.[0];
  // Under a process manager, the other programs go on printing.
  const isFromOther = (later: string) => source !== undefined && (SOURCE.exec(later)?.[0] ?? source) !== source;
  const since = lines.slice(summary.index + 1).filter((later) => !isFromOther(later));
  const hasRecovered =
    summary.closing === 'crashed'
      ? since.some((later) => !AFTERMATH.test(later) && !isFailure(later))
      : since.some(saysItServes) || since.filter((later) => !AFTERMATH.test(later)).length > ROWS_UNDER_SUMMARY;
  return hasRecovered ? null : line.trim();
}

export function saysItServes(line: string): boolean {
  return IS_SERVING.test(line);
}

/** A summary may take several lines, one for files and one for tests, and is as bad as the worst of them. */
function lastSummary(lines: readonly string[]): { closing: Closing; index: number } | null {
  const index = lines.findLastIndex((line) => closingOf(line) !== null);
  const closing = closingOf(lines[index] ?? '');
  if (!closing) return null;
  const isPartOfFailed = /^\s*Tests\b/.test(lines[index] ?? '') && closingOf(lines[index - 1] ?? '') === 'failed';
  return closing === 'passed' && isPartOfFailed ? { closing: 'failed', index: index - 1 } : { closing, index };
}
