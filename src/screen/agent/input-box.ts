import { isGrey } from '../../text/sgr.ts';
import type { Screen } from '../screen.ts';
import type { Markers } from './markers.ts';
import { type AgentPage, styleOf } from './rows.ts';

const COMPLETING = /^\/|(?:^|\s)@\S*$/;
const BORDER_OR_CARET = /[│┃\u200b]/g;

export interface InputBox {
  /** Its first and last rows, borders included. */
  top: number;
  bottom: number;
  /** What has been typed into it, as it is drawn. A placeholder or a greyed suggestion is not. */
  draft: string;
  isEmpty: boolean;
  hasCursor: boolean;
  /** A command or file name is being typed, so a list of completions may cover the conversation. */
  isCompleting: boolean;
}

export function findInputBox(page: AgentPage, markers: Markers, cursor: Screen['cursor']): InputBox | null {
  const text = page.rows.join('\n');
  const match = [...text.matchAll(markers.input)].at(-1);
  if (!match) return null;

  const top = rowAt(text, match.index);
  const bottom = rowAt(text, match.index + match[0].length);
  // An earlier run left this box, and the present one is between two of its own.
  if (cursor.y > bottom && page.rows.slice(bottom + 1).some((row) => markers.banner.test(row))) return null;

  const shown = (match.groups?.draft ?? '')
    .replace(BORDER_OR_CARET, '')
    .replace(/ *\n */g, '\n')
    .trim();
  const isEmpty = shown === '' || Boolean(markers.placeholder?.test(shown)) || isGreyed(page, top, shown, cursor);
  const draft = isEmpty ? '' : shown;
  const hasCursor = cursor.y >= top && cursor.y <= bottom;
  return { top, bottom, draft, isEmpty, hasCursor, isCompleting: COMPLETING.test(draft) };
}

function rowAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1;
}

/**
 * The cursor may be drawn on a hint's first letter, so the rest of it is what counts. A theme may draw all text in
 * grey, but typing leaves the cursor after it.
 */
function isGreyed(page: AgentPage, top: number, shown: string, cursor: Screen['cursor']): boolean {
  const [words = ''] = shown.split('\n', 1);
  const row = page.rows.findIndex((text, index) => index >= top && text.includes(words));
  const style = words.length > 1 && styleOf(page.spansAt(row), words.slice(1));
  const isUntouched = cursor.y === row && cursor.x <= (page.rows[row] ?? '').indexOf(words);
  return style ? Boolean(style.dim) || (isUntouched && isGrey(style)) : false;
}
