import type { AgentDialog } from './dialog.ts';
import type { AgentPage } from './rows.ts';
import { unwrap } from './wording.ts';

/** A dialog that has no options, only a field to type the answer into. */
export function findFieldDialog(page: AgentPage, pattern: RegExp): AgentDialog | null {
  const shown = page.rows.join('\n');
  const match = pattern.exec(shown);
  if (!match) return null;
  const { question = '', typed = '' } = match.groups ?? {};
  const rowAt = (offset: number) => shown.slice(0, offset).split('\n').length - 1;
  const rows = question.split('\n').map((row) => row.replace(/^ *┃/, '').trim());
  return {
    kind: 'input',
    text: unwrap(rows, page.width).replace(/\n+/g, '\n'),
    options: [],
    descriptions: [],
    selected: null,
    keys: [],
    words: { index: 0, isRefusal: false, field: { typed: typed.trim() } },
    top: rowAt(match.index),
    bottom: rowAt(match.index + match[0].length),
    isCut: false,
    isReview: false,
    isAboveInput: false,
  };
}

/** A dialog whose lower part is out of sight. It is a menu of which no option is offered, so that no text is sent to it. */
export function findClippedDialog(page: AgentPage, pattern: RegExp): AgentDialog | null {
  const dialog = findFieldDialog(page, pattern);
  return dialog && { ...dialog, kind: 'menu', selected: 0, words: null, isCut: true, isDoubtful: true };
}
