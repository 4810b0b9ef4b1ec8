import { describeOutcome } from '../../client/describe.ts';
import { formatTime } from '../../client/format.ts';
import { describeFold } from '../../client/rows.ts';
import { hasFailed } from '../../log/need.ts';
import type { EventKind, EventMeta, LogEvent } from '../../protocol/types.ts';
import { decodeCommonEntities } from '../../text/entities.ts';
import { clip, plural } from '../../text/text.ts';
import { hang, joinLines, lineWidth, type StyledLine, spaces, span, spread, textRows } from '../terminal/line.ts';
import { clampLines, wrapWords } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { dotted, faint } from '../widgets/chrome.ts';

const PREVIEW_ROWS = 2;
const OPTION_LENGTH = 28;
const STAMP_WIDTH = 7;
const MARK_WIDTH = 2;

const KINDS: Record<EventKind, { mark: string; colour: string; style?: string; rows: number }> = {
  command: { mark: '$', colour: STYLE.accent, style: STYLE.strong, rows: 2 },
  output: { mark: '≡', colour: STYLE.faint, rows: 2 },
  error: { mark: '✗', colour: STYLE.bad, rows: 3 },
  prompt: { mark: '❯', colour: STYLE.accent, style: STYLE.strong, rows: 3 },
  reply: { mark: '●', colour: '', rows: 4 },
  tool: { mark: '•', colour: STYLE.faint, rows: 1 },
  question: { mark: '?', colour: STYLE.attention, rows: 2 },
  answer: { mark: '↳', colour: STYLE.attention, rows: 1 },
  notice: { mark: 'i', colour: STYLE.faint, style: STYLE.faint, rows: 2 },
  gap: { mark: '⋯', colour: STYLE.attention, style: STYLE.emphasis, rows: 2 },
};

export function eventLines(event: LogEvent, width: number, { isInFold = false, cwd = '' }): StyledLine[] {
  const lead = [...stamp(event), ...(isInFold ? faint('│ ') : []), ...markOf(event.kind, hasFailed(event))];
  const room = width - lineWidth(lead);
  const outcome = outcomeOf(event);
  const [first = [], ...rest] = textLines(
    event.kind,
    leadText(event, cwd),
    room - (outcome.length > 0 ? lineWidth(outcome) + 2 : 0),
  );
  return hang(lead, [spread(first, outcome, room), ...rest, ...(isInFold ? [] : detailLines(event, room))]);
}

export function foldLine(events: LogEvent[], isOpen: boolean, width: number): StyledLine {
  const { title, files, added, removed, failures } = describeFold(events);
  const summary = dotted(faint(title), files.length > 0 ? [span(files.join(', '))] : []);
  const failed = failures > 0 ? [span(`${failures} failed`, STYLE.bad)] : [];
  return [
    ...(events[0] ? stamp(events[0]) : []),
    span(isOpen ? '▾ ' : '▸ ', STYLE.accent),
    ...spread(summary, dotted(failed, changeCounts({ added, removed })), width - STAMP_WIDTH - MARK_WIDTH),
  ];
}

export function markOf(kind: EventKind, isFailure = false): StyledLine {
  return [span(`${KINDS[kind].mark} `, isFailure ? STYLE.bad : KINDS[kind].colour)];
}

/** How it ended and what it changed. */
export function outcomeOf(event: LogEvent): StyledLine {
  const text = describeOutcome(event);
  const settled = hasFailed(event) ? STYLE.bad : STYLE.faint;
  return dotted(changeCounts(event.file ?? {}), text ? [span(text, event.meta?.running ? STYLE.accent : settled)] : []);
}

export function changeCounts({ added, removed }: { added?: number; removed?: number }): StyledLine {
  const counts = [added ? [span(`+${added}`, STYLE.good)] : [], removed ? [span(`−${removed}`, STYLE.bad)] : []];
  return joinLines(counts, spaces(1));
}

/** The time of day, and a tilde for an event that was reconstructed rather than seen. */
function stamp({ ts, historical }: LogEvent): StyledLine {
  const time = ts === null ? '' : formatTime(ts);
  return faint(`${time.padStart(5)}${historical ? '~' : ' '} `);
}

/** A question is its first line. A tool call has one row, which a long path would fill before the file's name. */
function leadText({ kind, text }: LogEvent, cwd: string): string {
  if (kind === 'question') return text.split('\n', 1).join();
  return kind === 'tool' ? withoutFolder(text, cwd) : text;
}

export function withoutFolder(text: string, folder: string): string {
  return folder.length > 1 ? text.replaceAll(` ${folder}/`, ' ') : text;
}

function textLines(kind: EventKind, text: string, width: number): StyledLine[] {
  const { style = '', rows } = KINDS[kind];
  const lines = textRows(kind === 'reply' ? decodeCommonEntities(text) : text)
    .filter((row) => row.trim() !== '')
    .flatMap((row) => wrapWords(kind === 'reply' ? withEmphasis(row) : [span(row, style)], width));
  return clampLines(lines, rows, width);
}

/** Enough Markdown for a glimpse of a reply, without loading the parser. */
export function withEmphasis(row: string): StyledLine {
  const parts = row.replace(/^#+ (.+)/, '**$1**').split(/\*\*([^*]+)\*\*|`([^`]+)`/);
  const styles = ['', STYLE.strong, STYLE.accent];
  return parts.flatMap((part, index) => (part ? [span(part, styles[index % styles.length] ?? '')] : []));
}

function detailLines({ kind, text, meta = {} }: LogEvent, width: number): StyledLine[] {
  const [, ...context] = kind === 'question' ? text.split('\n') : [];
  const options = (meta.options ?? []).map((option, index) => `${index + 1} ${clip(option, OPTION_LENGTH)}`);
  const asked = [context, options].filter((parts) => parts.length > 0).map((parts) => faint(parts.join(' · ')));
  return asked.length > 0 || kind === 'tool' ? asked : previewLines(text, meta, width);
}

/** The end of the output, and how long it is if there is more. */
function previewLines(text: string, { preview = '', lines = 0 }: EventMeta, width: number): StyledLine[] {
  const all = textRows(preview).filter((row) => row.trim() !== '');
  const rows = all.filter((row) => !text.split('\n').includes(row)).slice(-PREVIEW_ROWS);
  const count = lines > PREVIEW_ROWS ? faint(plural(lines, 'line')) : [];
  return rows.map((row, index) => (index === rows.length - 1 ? spread(faint(row), count, width) : faint(row)));
}
