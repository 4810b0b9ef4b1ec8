import { constants } from 'node:os';
import { alignRows, type CapturedRow, Excerpt, keyOf } from '../screen/excerpt.ts';
import type { Screen } from '../screen/screen.ts';
import { plainText } from '../text/text.ts';
import type { PaneFacts } from './facts.ts';
import { type Fields, nameFields, parseRecords, recordFormat } from './fields.ts';
import { parseArchiving } from './settings.ts';

/** tmux has one thread: while it serves a call, every pane and keystroke waits. */
export const MAX_ROWS_PER_CAPTURE = 2000;

const FIELDS = [
  'pane_id',
  'pane_pid',
  'pane_current_command',
  'pane_current_path',
  'pane_tty',
  'pane_dead',
  'pane_dead_status',
  'pane_dead_signal',
  'pane_start_command',
  '@panelog-archive',
  '@panelog-record-prompts',
  'pane_title',
  'pane_width',
  'pane_height',
  'history_size',
  'history_limit',
  'cursor_x',
  'cursor_y',
  'alternate_on',
  'alternate_saved_x',
  'alternate_saved_y',
] as const;
const HEADER = recordFormat(FIELDS);
const DIVIDER = recordFormat([]);

/** Rows counted up from the top of the screen. With `skip` at 0 the screen comes too. */
export interface RowRequest {
  pane: string;
  /** How many history rows to read, and how many of the newest to leave out. */
  rows: number;
  skip: number;
}

export interface Capture {
  facts: PaneFacts;
  screen: Screen;
  excerpt: Excerpt;
}

/** One line of commands, which tmux runs with no pane output in between. */
export function captureScript({ pane, rows, skip }: RowRequest, version: string): string {
  const capture = (flags: string): string => `capture-pane -p -t ${pane} ${flags}`;
  const divider = `display-message -p -t ${pane} ${DIVIDER}`;
  // From 3.4, -J stops at the last written cell, and -N does the same only with -T.
  const byRow = /^(?:next-)?3\.[0-3](?!\d)/.test(version) ? '-N' : '-N -T';
  const twice = (range: string): string =>
    [divider, capture(`${byRow} ${range}`), divider, capture(`-J ${range}`)].join(' ; ');

  return [
    `display-message -p -t ${pane} ${HEADER}`,
    capture('-S - -E -999999999'),
    capture('-e'),
    twice(skip > 0 ? `-S ${-rows - skip} -E ${-skip - 1}` : `-S ${-rows}`),
    ...(skip > 0 ? [] : [`if-shell -F -t ${pane} '#{alternate_on}' { ${twice('-a')} }`]),
  ].join(' ; ');
}

/** The captures that some `captureScript` lines printed, in order; null for a pane that is gone. */
export function parseCaptures(output: string, requests: readonly RowRequest[]): (Capture | null)[] {
  const replies: { fields: Fields<(typeof FIELDS)[number]>; blocks: string[][] }[] = [];
  for (const { values, trailing } of parseRecords(output)) {
    if (values.length > 1) replies.push({ fields: nameFields(FIELDS, values), blocks: [] });
    replies.at(-1)?.blocks.push(trailing.split('\n').slice(0, -1));
  }

  let next = 0;
  return requests.map((request) => {
    while (replies[next]?.fields.pane_id === '') next++;
    const reply = replies[next];
    if (reply?.fields.pane_id !== request.pane) return null;
    next++;
    return reply.blocks.length < 3 ? null : assemble(request, reply.fields, reply.blocks);
  });
}

function assemble(request: RowRequest, fields: Fields<(typeof FIELDS)[number]>, blocks: string[][]): Capture {
  const [[oldestRow = '', ...styled] = [], byRow = [], joined = [], savedByRow, savedJoined = []] = blocks;
  const width = Number(fields.pane_width);
  const height = Number(fields.pane_height);
  const historySize = Number(fields.history_size);
  const extent = {
    width,
    height,
    historySize,
    historyLimit: Number(fields.history_limit),
    oldestKey: keyOf(oldestRow),
  };
  const cursor = { x: Number(fields.cursor_x), y: Number(fields.cursor_y) };

  const firstRow = Math.max(0, historySize - request.rows - request.skip);
  const rows = alignRows(byRow, joined);
  const history = rows.slice(0, historySize - firstRow);
  const saved = savedByRow && alignRows(savedByRow, savedJoined);
  const caret = saved ? savedCursor(saved, Number(fields.alternate_saved_x), Number(fields.alternate_saved_y)) : cursor;
  const shown = request.skip > 0 ? styled.map(plainText) : byRow.slice(historySize - firstRow);

  return {
    // A copy, since each of its texts would keep the output of the whole call alive, and commands keep their directory.
    facts: structuredClone({
      id: request.pane,
      pid: Number(fields.pane_pid),
      command: fields.pane_current_command,
      cwd: fields.pane_current_path,
      tty: fields.pane_tty,
      dead: fields.pane_dead === '1',
      exitCode: exitCodeOf(fields),
      archiving: parseArchiving(fields),
      startCommand: fields.pane_start_command,
    }),
    screen: {
      rows: shown.map((row) => row.trimEnd()),
      styled,
      wraps: request.skip > 0 ? undefined : rows.slice(historySize - firstRow).map(({ wraps }) => wraps),
      width,
      height,
      cursor,
      alternate: fields.alternate_on === '1',
      title: fields.pane_title,
    },
    excerpt:
      request.skip > 0
        ? new Excerpt(extent, firstRow, history, null)
        : new Excerpt(extent, firstRow, saved ? [...history, ...saved] : rows, {
            row: historySize + caret.y,
            column: caret.x,
          }),
  };
}

/** tmux gives a signal from 3.3 on: by its number or, where the C library has names for them, by its name. */
function exitCodeOf({
  pane_dead,
  pane_dead_status,
  pane_dead_signal,
}: Fields<(typeof FIELDS)[number]>): number | undefined {
  if (pane_dead !== '1') return undefined;
  if (pane_dead_status !== '') return Number(pane_dead_status);
  const signal =
    Number(pane_dead_signal) || constants.signals[`SIG${pane_dead_signal.toUpperCase()}` as NodeJS.Signals];
  return signal ? 128 + signal : undefined;
}

/** Older ways into the alternate screen save no cursor; it was then most likely under the last text. */
function savedCursor(rows: CapturedRow[], x: number, y: number): { x: number; y: number } {
  if (y < rows.length) return { x, y };
  return { x: 0, y: Math.min(rows.length - 1, rows.findLastIndex(({ text }) => text.trim() !== '') + 1) };
}
