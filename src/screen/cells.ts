import { takeWidth, textWidth } from '../text/width.ts';

const TAB_STOP = 8;

/** The part of a row that lies left of a column, padded with spaces if the row ends sooner. */
export function textLeftOf(row: string, column: number): string {
  const left = takeWidth(withoutTabs(row), column);
  return left + ' '.repeat(column - textWidth(left));
}

/** From 3.6 tmux keeps a tab as a tab. */
function withoutTabs(row: string): string {
  return row.split('\t').reduce((done, next) => done + ' '.repeat(TAB_STOP - (textWidth(done) % TAB_STOP)) + next);
}
