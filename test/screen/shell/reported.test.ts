import { expect, test } from 'vitest';
import { Prompts } from '../../../src/screen/shell/prompts.ts';
import { lookedAtShell } from './looks.ts';

/** A shell with `shell-init`, seen at its prompt. `ran` reports whole commands ahead of the next look. */
function reportingShell(prompt = '$ ', header = [], { isHeardOf = true } = {}) {
  const prompts = new Prompts();
  prompts.learn(prompt);
  if (header.length > 0) prompts.header.trust(header);
  const shell = lookedAtShell({ prompts });
  const report = (reports) => {
    const own = reports.map((each) => ({ ...each, shell: 7, time: null }));
    shell.reader.sorter.reports.commands.note(own, 0, own.length);
  };
  const ran = (...commands) =>
    report(
      commands.flatMap((command) => [
        {
          kind: 'start',
          cwd: '/',
          known: 'text',
          previousExitCode: 0,
          ...(command.text ? command : { text: command }),
        },
        { kind: 'end', exitCode: 0, durationMs: 1, lastPart: command.lastPart ?? '' },
      ]),
    );
  if (isHeardOf) report([{ kind: 'prompt' }]);
  shell.look(header, { cursorAfter: prompt });
  return { ...shell, ran };
}

test.for([
  ['Ctrl-L', ['$ cat note']],
  ['Ctrl-L at an empty prompt', ['$']],
  ['the end of a job', ['$', '[1]  + done       sleep 1']],
  ['a resize', ['$ cat n']],
  ['Tab Tab', ['$ cat no', 'note  notes']],
  ['Tab Tab and Ctrl-U', ['$ rm -r test/', 'alpha.ts  beta.ts']],
  ['Ctrl-C on a paste', ['$ rm a', '  rm b^C']],
  ['all of them', ['$', '$ cat no', 'note  notes', '$ cat note']],
])('what %s leaves between two commands is the output of neither', ([, left]) => {
  const { ran, look, commands } = reportingShell();
  ran('date', 'cat note');
  look(['$ date', 'noon', ...left, '$ cat note', 'tea'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([
    ['date', 'noon'],
    ['cat note', 'tea'],
  ]);
});

test.for([10, 1000])('output that looks like a command stays output, with a prompt that takes %s ms', (afterMs) => {
  const { ran, look, commands } = reportingShell();
  ran('cat guide');
  look(['$ cat guide', 'To build:', '$ make', 'Then wait.']);
  look([], { afterMs, cursorAfter: '$ ' });
  expect(commands()).toEqual([['cat guide', 'To build:\n$ make\nThen wait.']]);
});

test('a heredoc that is under way when the last command is first seen ended keeps all its lines', () => {
  const { ran, look, commands } = reportingShell();
  ran('date');
  look(['$ date', 'noon', '$ cat <<END'], { cursorAfter: '> tea' });
  look(['> tea'], { afterMs: 400, cursorAfter: '> END' });
  ran('cat <<END\ntea\nEND');
  look(['> END', 'tea'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([
    ['date', 'noon'],
    ['cat <<END\ntea\nEND', 'tea'],
  ]);
});

test("a loop that bash's history has joined is logged as typed, without the right-hand prompt", () => {
  const { ran, look, commands } = reportingShell();
  ran('for n in 1; do echo $n; done');
  look([`${'$ for n in 1; do'.padEnd(71)}12:00:00`, '>   echo $n', '> done', '1'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([['for n in 1; do\n  echo $n\ndone', '1']]);
});

test('a line that shows only part of its command is not output', () => {
  const { ran, look, commands } = reportingShell();
  ran('echo still here');
  look(['$ echo still', 'still here'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([['echo still here', 'still here']]);
});

test('a command whose line was cleared does not take that of a later one like it', () => {
  const { ran, look, commands } = reportingShell();
  ran('cat a', 'clear', 'cat b');
  look(['$ cat b', 'tea'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([
    ['cat a', ''],
    ['clear', ''],
    ['cat b', 'tea'],
  ]);
});

test('a line that is logged just before the first report is not logged again', () => {
  const { ran, look, commands } = reportingShell('$ ', [], { isHeardOf: false });
  look(['$ clear']);
  ran('clear');
  look([], { gap: 'cleared', cursorAfter: '$ ' });
  expect(commands()).toEqual([['clear', '']]);
});

test("a command that bash's history left out does not take the next one's line", () => {
  const { ran, look, commands } = reportingShell();
  ran({ text: 'clear; true', known: 'previous', lastPart: 'true' }, 'date');
  look(['$ date', 'noon'], { cursorAfter: '$ ' });
  expect(commands()).toEqual([
    ['clear; true', ''],
    ['date', 'noon'],
  ]);
});

test.for([
  ['left above the new one', ['app on main', 'app on main', '❯ make']],
  ['wrapped into the last line', [`${'app on main'.padEnd(80)}❯ make`]],
])('after a resize, a header that is %s is not output', ([, lines]) => {
  const { ran, look, commands } = reportingShell('❯ ', ['app on main']);
  ran('date', 'make');
  look(['❯ date', 'noon', ...lines, 'built', 'app on main'], { cursorAfter: '❯ ' });
  expect(commands()).toEqual([
    ['date', 'noon'],
    ['make', 'built'],
  ]);
});
