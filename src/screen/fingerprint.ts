import { hashText } from '../text/text.ts';

const SPINNER_GLYPHS = '\u2800-\u28ff✢✣✤✥✱✲✳✴✵✶✷✸✹✺✻✼✽·∙◐-◓◴-◷◰-◳◜-◟▖▘▝▗🌑-🌘🕐-🕛';
const SPINNER = new RegExp(`[${SPINNER_GLYPHS}]\ufe0e?`, 'gu');
const LEADING_SPINNER = new RegExp(`^\\s*[${SPINNER_GLYPHS}]`, 'u');
const ASCII_SPINNER = /^\s*(?:[|/\\*•◦-]|\[[|/\\-]\])(?=\s|$)|\s[|/\\-]$/g;
const METER = /[▁-▏▐░-▓■□▰▱⬝]{2,}|\[[#=>. -]{5,}\]|[━╸╺]{5,}/g;
const STATUS_WORDS = /\besc (?:to )?(?:interrupt|cancel)|\b(?:eta|elapsed|remaining|uptime|tokens)\b|…|\.\.\.| [|│] /i;

const CLOCK_OR_PERCENT = /\b\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AP]M)?|\b\d{1,3}(?:\.\d+)?%/g;
const BRACKETED_TIMER = /[([](?:\d{1,6}(?:\.\d+)? ?(?:ms|[smh]) ?){1,3}[)\]]/g;
const QUANTITY =
  /[↑↓]? ?(?:\b\d[\d.,]{0,12} ?(?:ms|[smh]|secs?|seconds?|k? tokens|[kKMG]i?B(?:\/s)?|it\/s)\b ?)+|\b\d{1,9}\/\d{1,9}\b|\$\d+\.\d+/g;

/** Equal for two screens that differ only in their spinners, timers and meters. */
export function fingerprint(rows: readonly string[]): string {
  return hashRows(rows.map(steadyText));
}

export function hashRows(rows: readonly string[]): string {
  return hashText(rows.join('\n').trimEnd());
}

/** A row without what moves by itself. A bare `10s` counts as a timer only in a row that reports status. */
export function steadyText(row: string): string {
  if (row === '') return row;
  const still = row.replace(ASCII_SPINNER, '').replace(SPINNER, '').replace(METER, '');
  const timeless = still.replace(CLOCK_OR_PERCENT, '').replace(BRACKETED_TIMER, '');
  const isStatus = timeless !== row || STATUS_WORDS.test(row);
  const steady = isStatus ? timeless.replace(QUANTITY, '').replace(/[.…]/g, '') : timeless;
  return steady.replace(/\s+/g, ' ').trim();
}

/** A prompt reads the same whatever its clock, its exit code or its count of jobs says. */
export function withZeros(text: string): string {
  return text.replace(/\d+/g, '0');
}

export function startsWithSpinner(row: string): boolean {
  return LEADING_SPINNER.test(row);
}
