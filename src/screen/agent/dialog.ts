import { textWidth } from '../../text/width.ts';
import type { Dialog } from '../screen.ts';
import type { DialogRule, WordsRule } from './markers.ts';
import { findWordsOption, type WordsOption } from './own-words.ts';
import { type AgentPage, styleOf } from './rows.ts';
import { unwrap } from './wording.ts';

/** How many rows of text may follow a dialog's sign and options. */
const FOOTER_ROWS = 8;
const DIVIDER = /^[─━╌▔╭╮╰╯┌┐└┘▲▼ ]*$/;
const SHORTCUT_OR_TICK = / (?:\((?:esc|shift\+tab|[a-z])\)|✓)$/;
const CHECKBOX = /^\[(.)\] +/;
/** Stands for rows that a dialog has no room for. */
export const ELISION =
  /(?:\.{3}|…) ?(?:first |last |\+)?\d+ (?:more )?(?:lines|changes|hidden)|^ *[↑↓] \d+ more lines|\d+ (?:more )?lines? hidden/;

export interface AgentDialog extends Dialog {
  /** Its first row, and the row of its last option or hint. */
  top: number;
  bottom: number;
  /** The row of its first option. */
  optionsTop?: number;
  isReview: boolean;
  /** What it says about each option, or an empty string. */
  descriptions: string[];
  /** Some of what it is about is out of sight. */
  isCut: boolean;
  /** All that it shows of an edit. */
  unshownFile?: string;
  words: WordsOption | null;
  /** The input box under it is live, and takes an answer in words. */
  isAboveInput: boolean;
  /** A frame that is only half drawn can look the same. */
  isDoubtful?: boolean;
}

interface Option {
  row: number;
  /** Where its label starts, in a list. */
  column?: number;
  label: string;
  description: string;
  hasPointer: boolean;
}

export function findAgentDialog(page: AgentPage, rule: DialogRule, wordsRules: WordsRule[]): AgentDialog | null {
  const { border = /^/ } = rule;
  const rows = page.rows.map((row) => row.replace(border, '').trimEnd());
  const bottom = rows.findLastIndex((row) => rule.sign.test(row));
  if (bottom < 0) return null;

  const find = rule.isRow ? optionsInRow : rule.isSpaced ? optionsAroundPointer : optionsInList;
  const options = find(rows, rule, page);
  const [first] = options;
  const footer = rows.slice(Math.max(bottom, options.at(-1)?.row ?? 0) + 1).filter(Boolean);
  if (!first || options.length < 2 || footer.length > FOOTER_ROWS) return null;
  const selected = rule.enter ? 0 : selectedOf(options, page, rule, bottom);
  if (selected < 0) return null;

  const above = page.rows.slice(0, page.rows.slice(0, first.row).findLastIndex(Boolean) + 1);
  const topInSight = rule.top ? above.findLastIndex((row) => rule.top?.test(row)) : 0;
  const top = Math.max(0, topInSight);
  const heading = rows.slice(top, first.row).map((row, index) => (index === 0 ? row.replace(rule.top ?? '', '') : row));
  const text = textOf(heading, rule, page.width - (rule.margin ?? 0));
  const labels = options.map(({ label }) => label.replace(CHECKBOX, (_, mark) => (mark === ' ' ? '' : '✔ ')));
  const submit = submitOf(options, selected, rule);
  const isFull = heading.length >= (rule.fullAt ?? Number.POSITIVE_INFINITY);
  const unshownFile = rule.unshownFile?.exec(text)?.[0];
  const isElided = rows.slice(top).some((row) => ELISION.test(row));
  return {
    kind: 'menu',
    text,
    options: [...labels, ...submit.map(({ label }) => label)],
    descriptions: [...options.map(({ description }) => description), ...submit.map(() => '')],
    isCut: topInSight < 0 || isFull || isElided || unshownFile !== undefined,
    unshownFile,
    words: findWordsOption({ rows: rows.slice(first.row), labels, selected }, wordsRules),
    selected,
    keys: [
      ...options.map((option, index) => keysFor(option, index - selected, rule)),
      ...submit.map(({ keys }) => keys),
    ],
    isAboveInput: rule.enter !== undefined,
    top,
    bottom,
    optionsTop: first.row,
    isReview: Boolean(rule.review?.test(`${text}\n${first.label}`)),
  };
}

function optionsInRow(rows: string[], { option }: DialogRule): Option[] {
  const row = rows.findLastIndex((text) => option.test(text));
  const labels = option.exec(rows[row] ?? '')?.groups?.label?.split(/ {2,}/) ?? [];
  return labels.map((label) => ({ row, label, description: '', hasPointer: false }));
}

/**
 * The lowest run of options in the dialog. Numbered ones count down, so that a number in a description is not one.
 * Others start under the first row that is less indented than their labels.
 */
function optionsInList(rows: string[], rule: DialogRule, page: AgentPage): Option[] {
  const options: Option[] = [];
  let expected: number | undefined;
  for (let row = rows.length - 1; row >= 0 && expected !== 0; row--) {
    const text = rows[row] ?? '';
    if (options.length > 0 && rule.top?.test(page.rows[row] ?? '')) break;
    const groups = (rule.option.exec(text) ?? rule.finish?.exec(text))?.groups;
    if (!groups && expected === undefined && text.search(/\S/) < (options[0]?.column ?? -1)) break;
    if (!groups || (expected !== undefined && Number(groups.number) !== expected)) continue;
    if (groups.number) expected = Number(groups.number) - 1;
    const start = groups.label ?? '';
    const column = textWidth(text) - textWidth(start);
    const wording = wordingOf(start, column, rows.slice(row + 1, options[0]?.row), page.width - (rule.margin ?? 0));
    const label = groups.box ? `[${groups.box === '✓' ? '✓' : ' '}] ${wording.label}` : wording.label;
    options.unshift({ row, column, ...wording, label, hasPointer: Boolean(groups.pointer) });
  }
  return options;
}

/** The rows around the pointer that are indented like its label. */
function optionsAroundPointer(rows: string[], { option }: DialogRule): Option[] {
  const matches = rows.map((row) => option.exec(row)?.groups);
  const pointer = matches.findLastIndex((groups) => groups?.pointer);
  const isOutside = (row: string, index: number) => row !== '' && !matches[index];
  const start = rows.findLastIndex((row, index) => index < pointer && isOutside(row, index)) + 1;
  const end = rows.findIndex((row, index) => index > pointer && isOutside(row, index));
  const listed = matches.slice(0, end < 0 ? undefined : end).flatMap((groups, row): Option[] => {
    const { label = '', pointer } = groups ?? {};
    return label && row >= start ? [{ row, label, description: '', hasPointer: Boolean(pointer) }] : [];
  });

  const heads = listed.filter(({ row }, index) => listed[index - 1]?.row !== row - 1);
  if (heads.length < 2) return listed;
  return heads.map((head, index) => {
    const under = listed.filter(({ row }) => row > head.row && row < (heads[index + 1]?.row ?? rows.length));
    return { ...head, description: under.map(({ label }) => label).join(' ') };
  });
}

/** The rows under an option continue its label if it was wrapped, and describe it if not. */
function wordingOf(
  start: string,
  indent: number,
  below: string[],
  width: number,
): Pick<Option, 'label' | 'description'> {
  const gap = below.findIndex((row) => row.search(/\S/) < indent);
  const rest = below.slice(0, gap < 0 ? undefined : gap).map((row) => row.trim());
  const [label = '', ...description] = unwrap([start, ...rest], width - indent).split(/\n| {2,}/);
  return { label: label.replace(SHORTCUT_OR_TICK, ''), description: description.join(' ') };
}

/** Where no pointer is drawn, the selected option has a background that neither the sign nor another option has. */
function selectedOf(options: Option[], page: AgentPage, rule: DialogRule, signRow: number): number {
  if (!rule.isHighlighted) return options.findIndex(({ hasPointer }) => hasPointer);
  const [sign = ''] = rule.sign.exec(page.rows[signRow] ?? '') ?? [];
  const plain = styleOf(page.spansAt(signRow), sign)?.background;
  const backgrounds = options.map(({ row, label }) => styleOf(page.spansAt(row), label.slice(0, 12))?.background);
  const isLit = (colour: unknown) => colour !== plain && backgrounds.filter((other) => other === colour).length === 1;
  return Math.max(0, backgrounds.findIndex(isLit));
}

/** The question comes first, so that a long diff cannot push it out of an event's text. */
function textOf(rows: string[], rule: DialogRule, width: number): string {
  const kept = rows.map((row) => (DIVIDER.test(row) || rule.noise?.test(row) ? '' : row));
  const paragraphs = kept
    .join('\n')
    .split(/\n{2,}/)
    .map((paragraph) => unwrapIndented(paragraph.split('\n').filter(Boolean), width))
    .filter(Boolean);
  const asking = Math.max(
    0,
    paragraphs.findIndex((paragraph) => /\?(?:\s|$)/.test(paragraph)),
  );
  paragraphs.unshift(...paragraphs.splice({ first: 0, last: -1, asking }[rule.question], 1));
  return paragraphs.join('\n');
}

function unwrapIndented(rows: string[], width: number): string {
  const indent = rows[0]?.search(/\S/) ?? 0;
  return unwrap(
    rows.map((row) => row.trim()),
    width - indent,
  );
}

/** The row under the boxes takes words, and there Enter sends nothing. */
function submitOf(options: Option[], selected: number, { submit }: DialogRule): { label: string; keys: string[] }[] {
  const lastBox = options.findLastIndex(({ label }) => CHECKBOX.test(label));
  if (!submit || lastBox < 0) return [];
  return [{ label: submit, keys: selected > lastBox ? ['Up', 'Enter'] : ['Enter'] }];
}

function keysFor({ label }: Option, distance: number, { isRow, enter = [] }: DialogRule): string[] {
  const [back, forth] = isRow ? ['Left', 'Right'] : ['Up', 'Down'];
  const moves = Array.from({ length: Math.abs(distance) }, () => (distance < 0 ? back : forth));
  return [...enter, ...moves, CHECKBOX.test(label) ? 'Space' : 'Enter'];
}
