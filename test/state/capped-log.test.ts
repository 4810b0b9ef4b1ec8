import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CappedLog } from '../../src/state/capped-log.ts';
import { sandbox } from '../support/sandbox.ts';

test('a log keeps its newest lines in two files of bounded size', () => {
  const { home } = sandbox();
  const log = new CappedLog(join(home, 'log'));
  for (let line = 1; line <= 500; line++) log.write(`${'word '.repeat(600)}${line}`);
  expect(readdirSync(home).map((name) => statSync(join(home, name)).size <= 256 * 1024)).toEqual([true, true]);
  expect(readFileSync(log.path, 'utf8')).toMatch(/ 500\n$/);
});
