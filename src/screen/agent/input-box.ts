import type { Screen } from '../screen.ts';
import type { Markers } from './markers.ts';
import { type AgentPage, styleOf } from './rows.ts';

const COMPLETING = /^\/|(?:^|\s)@\S*$/;

export interface InputBox {
  /** Its first and last rows, borders included. */
  top: number;
  bottom: number;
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
  const draft = (match.groups?.draft ?? '').replace(/[│┃]/g, '').trim();
  const isEmpty = draft === '' || Boolean(markers.placeholder?.test(draft)) || isDim(page, top, draft);
  const hasCursor = cursor.y >= top && cursor.y <= bottom;
  return { top, bottom, isEmpty, hasCursor, isCompleting: !isEmpty && COMPLETING.test(draft) };
}

function rowAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1;
}

/** The cursor may be drawn on a hint's first letter, so the rest of it is what counts. */
function isDim(page: AgentPage, top: number, draft: string): boolean {
  const [words = ''] = draft.split('\n', 1);
  const row = page.rows.findIndex((text, index) => index >= top && text.includes(words));
  return words.length > 1 && Boolean(styleOf(page.spansAt(row), words.slice(1))?.dim);
}
