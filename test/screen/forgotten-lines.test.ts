import { expect, test } from 'vitest';
import { Excerpt } from '../../src/screen/excerpt.ts';
import { openLinesIn, withoutOpenLines } from '../../src/screen/forgotten-lines.ts';
import { Prompts } from '../../src/screen/shell/prompts.ts';

const EXTENT = { width: 80, height: 24, historySize: 0, historyLimit: 2000, oldestKey: '' };

test.each([
  ['a bare prompt', 'dev@box:~$ ', 'dev@box:~$ ls', 'dev@box:~$ ls'],
  ['a half-typed command', 'dev@box:~$ echo walrus', 'dev@box:~$ echo walrus^C', 'dev@box:~$ …^C'],
  ['output before a prompt', 'walrusdev@box:~$ ', 'walrusdev@box:~$ ls', 'dev@box:~$ ls'],
  ['output before an erased command', 'walrusdev@box:~$ echo walrus', 'walrusdev@box:~$ ls', 'dev@box:~$ ls'],
  ['a question', 'Feed the walrus? [y/n] ', 'Feed the walrus? [y/n] y', '… y'],
  ['a line that was drawn over', 'walrus 10%', 'heron 100%', 'heron 100%'],
])('%s is finished without what was forgotten', (_, then, later, kept) => {
  const rows = ['dev@box:~$ true', then].map((text) => ({ text, wraps: false }));
  const excerpt = new Excerpt(EXTENT, 0, rows, { row: 1, column: then.length });
  const open = openLinesIn(excerpt, new Prompts());
  expect(JSON.stringify(open)).not.toContain('walrus');
  expect(withoutOpenLines(later, 0, open)).toBe(kept);
  expect(withoutOpenLines(later, 99, open)).toBe(later);
});
