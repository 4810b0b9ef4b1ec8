import { expect, test } from 'vitest';
import { parseRecords, recordFormat } from '../../src/tmux/fields.ts';

// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell's own syntax
const VALUES = ['notify-send "$TITLE" ${BODY} \\$kept $1', 'ends in $'];

test.each([
  ['as they are', (text) => text],
  ['escaped, as by tmux 3.4', (text) => text.replace(/\$(?=[A-Za-z_{])/g, '\\$')],
])('variables in a field survive being printed %s', (_, print) => {
  const expanded = recordFormat(['0', '1'])
    .slice(1, -1)
    .replace(/#\{(\d)\}/g, (_, index) => VALUES[index]);
  expect(parseRecords(`${print(expanded)}\n\\$HOME\n`)).toEqual([{ values: VALUES, trailing: '\\$HOME\n' }]);
});
