import type { ExitReport } from './exit-codes.ts';

/** What the shell integration says. `shell` is the shell's process id, and a time is Unix ms. */
export type ShellReport = StartReport | EndReport | PromptReport | ({ kind: 'exit' } & ExitReport);

export interface StartReport {
  kind: 'start';
  shell: number;
  time: ReportedTime | null;
  cwd: string;
  text: string;
  /** bash knows only what its history took. If that left the line out, `text` is the `previous` one, or `nothing`. */
  known: 'text' | 'previous' | 'nothing';
  /** Between the commands of one paste bash draws no prompt, so this is all that says how the last one ended. */
  previousExitCode: number;
}

export interface EndReport {
  kind: 'end';
  shell: number;
  time: ReportedTime | null;
  exitCode: number;
  durationMs: number | null;
  /** The last simple command that bash ran, or empty. */
  lastPart: string;
}

/** The shell is about to draw a prompt, and has run nothing since the last. */
interface PromptReport {
  kind: 'prompt';
  shell: number;
}

/** A time lies between these two. They differ for a shell that counts whole seconds. */
export interface ReportedTime {
  earliest: number;
  latest: number;
}

/** A shell cuts a command at 16,000 characters, so a longer report than this is damage. */
export const MAX_REPORT_LENGTH = 100_000;

const NUMBER = /\d{1,12}/.source;
/** A function of zsh can return any integer. */
const CODE = `-?${NUMBER}`;
const TIME = `${NUMBER}(?:[.,]${NUMBER})?|-`;
const TEXT = '\0([^\0]*)';
const START = new RegExp(`v2 start (${NUMBER}) (${TIME}) (${CODE}) (text|previous|nothing)${TEXT}${TEXT}\0\n`, 'y');
const END = new RegExp(`v2 end (${NUMBER}) (${TIME}) (${CODE}) (${NUMBER}|-)${TEXT}\0\n`, 'y');
const PROMPT = new RegExp(`v2 prompt (${NUMBER})\n`, 'y');
const EXIT = new RegExp(`v1 (${CODE}|cancelled) (${NUMBER}|-) (.*)\n`, 'y');
const UNFINISHED = /(?:[^\n]*|v2 (?:start|end) [^\0\n]*\0[^\0]*\0?|v2 start [^\0\n]*(?:\0[^\0]*){2}\0?)$/y;

/** Skips what it does not know. `rest` is a report that is still being written. */
export function parseReports(text: string): { reports: ShellReport[]; rest: string } {
  const reports: ShellReport[] = [];
  let at = 0;
  const read = (pattern: RegExp): string[] | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };

  while (at < text.length) {
    const from = at;
    const report = toStart(read(START)) ?? toEnd(read(END)) ?? toPrompt(read(PROMPT)) ?? toExit(read(EXIT));
    const rest = report ? undefined : read(UNFINISHED)?.[0];
    if (rest !== undefined) return { reports, rest };
    if (!report) at = text.indexOf('\n', at) + 1;
    else if (at - from <= MAX_REPORT_LENGTH) reports.push(report);
  }
  return { reports, rest: '' };
}

function toStart(match: string[] | null): StartReport | null {
  if (!match) return null;
  const [, shell, time, code, known, cwd = '', text = ''] = match;
  return {
    kind: 'start',
    shell: Number(shell),
    time: timeOf(time),
    cwd,
    text,
    known: known as StartReport['known'],
    previousExitCode: Number(code),
  };
}

function toEnd(match: string[] | null): EndReport | null {
  if (!match) return null;
  const [, shell, time, code, duration, lastPart = ''] = match;
  return {
    kind: 'end',
    shell: Number(shell),
    time: timeOf(time),
    exitCode: Number(code),
    durationMs: numberOf(duration),
    lastPart,
  };
}

function toPrompt(match: string[] | null): PromptReport | null {
  return match && { kind: 'prompt', shell: Number(match[1]) };
}

function toExit(match: string[] | null): ShellReport | null {
  if (!match) return null;
  const [, code, duration, signature = ''] = match;
  return { kind: 'exit', exitCode: numberOf(code), durationMs: numberOf(duration), signature };
}

/** bash writes a fraction with the locale's decimal mark. */
function timeOf(seconds = '-'): ReportedTime | null {
  const earliest = Math.floor(Number(seconds.replace(',', '.')) * 1000);
  if (!Number.isFinite(earliest)) return null;
  return { earliest, latest: /[.,]/.test(seconds) ? earliest : earliest + 999 };
}

function numberOf(text = ''): number | null {
  return /^-?\d+$/.test(text) ? Number(text) : null;
}
