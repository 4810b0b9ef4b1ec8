import { expect, test } from 'vitest';
import { PromptHeader } from '../../../src/screen/shell/prompt-header.ts';

test('however many commands end alike, their output is not taken for the header of a prompt that has none', () => {
  const header = new PromptHeader();
  const prompt = 'dev@box:~$ ';
  header.learn([], prompt, 'app');
  for (let run = 0; run < 500; run++) header.learn([`built ${run}`], prompt, 'app');
  expect(header.find(['built again'], prompt, 'app').count).toBe(0);
});

test('lines of output that only share their first word are not taken for the top of a header', () => {
  const header = new PromptHeader();
  for (const name of ['tea', 'pot', 'lid']) header.learn(['dev@box ~/app', `Compiling ${name}`], '$ ', 'app');
  expect(header.find(['dev@box ~/app', 'Compiling cup'], '$ ', 'app').count).toBe(1);
});

test.for([
  ['differ in their numbers', (run) => `b${run}`],
  ['are the same', () => 'Nothing to be done'],
])('last lines of output that %s are no header, though the first prompt was not seen', ([, lastLine]) => {
  const header = new PromptHeader();
  for (let run = 0; run < 10; run++) header.learn([lastLine(run)], 'dev@box:~$ ', 'app');
  expect(header.find([lastLine(10)], 'dev@box:~$ ', 'app').count).toBe(0);
});

test.for([
  ['a bare prompt', [], 0],
  ['a prompt of two lines', ['dev@box ~/app'], 1],
])('a list of completions that comes back is no header of %s', ([, own, count]) => {
  const header = new PromptHeader();
  const above = [...own, 'alpha.ts  beta.ts'];
  for (let run = 0; run < 5; run++) header.learn(above, '$ ', 'app');
  expect(header.find(above, '$ ', 'app').count).toBe(count);
});
