import type { HistoryEvent } from '../../protocol/history.ts';
import { textWidth } from '../../text/width.ts';
import type { Piece } from '../output.ts';
import { fieldsOf } from './fields.ts';

const SGR = { faint: '2', heading: '1', failed: '31', match: '7' };
const HEADINGS = { ref: 'REF', time: 'TIME', folder: 'DIRECTORY', outcome: 'OUTCOME', duration: 'TOOK', text: 'WHAT' };
const COLUMNS = ['ref', 'time', 'folder', 'outcome', 'duration'] as const;
/** The share of a terminal's width that directories may take. */
const FOLDER_SHARE = 0.17;
const MIN_TEXT = 16;
const SHOWN_BEFORE_MATCH = 20;

/** For a program: fields between tabs, the ref first, and last the line that matched. */
export function plainLine(event: HistoryEvent): string {
  const fields = Object.values(fieldsOf(event)).map((field) => field || '-');
  return [...fields, ...(isFoundInBody(event) ? [event.found?.text.replace(/\s+/g, ' ').trim()] : [])].join('\t');
}

/** For a person: columns that fit a width, without those that have nothing to say. */
export function tableLines(events: HistoryEvent[], width: number): Piece[][] {
  const rows = events
    .map(fieldsOf)
    .map((row) => ({ ...row, folder: endOf(row.folder, Math.max(10, width * FOLDER_SHARE)) }));
  const columns = COLUMNS.filter((name) => rows.some((row) => row[name] !== '')).map((name) => ({
    name,
    width: rows.reduce((most, row) => Math.max(most, textWidth(row[name])), HEADINGS[name].length),
  }));
  const room = Math.max(
    MIN_TEXT,
    columns.reduce((rest, column) => rest - column.width - 2, width),
  );
  const cellsOf = (row: typeof HEADINGS, sgrOf: (name: string) => string): Piece[] =>
    columns.map(({ name, width }) => ({
      text: row[name] + ' '.repeat(width + 2 - textWidth(row[name])),
      sgr: sgrOf(name),
    }));

  const lines = events.flatMap((event, index) => {
    const row = rows[index] ?? HEADINGS;
    const cells = cellsOf(row, (name) => (name === 'outcome' && event.failed ? SGR.failed : SGR.faint));
    return [[...cells, startOf(row.text, room)], ...(isFoundInBody(event) ? [matchLine(event, width)] : [])];
  });
  return [[...cellsOf(HEADINGS, () => SGR.heading), { text: HEADINGS.text, sgr: SGR.heading }], ...lines];
}

function isFoundInBody({ found }: HistoryEvent): boolean {
  return found !== undefined && found.line !== null;
}

function matchLine({ ref, found }: HistoryEvent, width: number): Piece[] {
  const { text = '', match: [start, end] = [0, 0] } = found ?? {};
  const line = text.replaceAll('\t', ' ');
  const indent = `${' '.repeat(ref.length)}│ `;
  const room = width - indent.length;
  const before = endOf(
    line.slice(0, start).trimStart(),
    Math.max(SHOWN_BEFORE_MATCH, room - textWidth(line.slice(start))),
  );
  const matched = startOf(line.slice(start, end), room - textWidth(before));
  const after = startOf(line.slice(end), room - textWidth(before + matched));
  return [{ text: indent, sgr: SGR.faint }, before, { text: matched, sgr: SGR.match }, after];
}

function startOf(text: string, width: number): string {
  return fitted([...text], width).join('');
}

function endOf(text: string, width: number): string {
  return fitted([...text].reverse(), width)
    .reverse()
    .join('');
}

function fitted(characters: string[], width: number): string[] {
  if (textWidth(characters.join('')) <= width) return characters;
  let used = 1;
  const end = characters.findIndex((character) => {
    used += textWidth(character);
    return used > width;
  });
  return width < 1 ? [] : [...characters.slice(0, end), '…'];
}
