import { expect, test } from 'vitest';
import { matchEcho } from '../../../src/screen/shell/echo.ts';
import { ReportedCommands } from '../../../src/screen/shell/reported-commands.ts';
import { parseReports } from '../../../src/screen/shell/reports.ts';

const start = (text, { shell = 7, time = '10.5', code = 0, known = 'text' } = {}) =>
  `v2 start ${shell} ${time} ${code} ${known}\0/srv/my app\0${text}\0\n`;
const end = (code, { shell = 7, time = '11,75', lastPart = '' } = {}) =>
  `v2 end ${shell} ${time} ${code} -\0${lastPart}\0\n`;

function commandsOf(text, date = null) {
  const commands = new ReportedCommands();
  commands.note(parseReports(text).reports, date);
  return commands.unplaced;
}

test('reports are the same wherever a read cuts them, and text that looks like one is only text', () => {
  const text = `${start('cat <<E\nv1 0 1 4:true\nv2 prompt 9\nE')}${end(3, { lastPart: 'a\nb' })}junk\nv1 2 - 2:lsls\nv2 prompt 7\n`;
  const whole = parseReports(text).reports;
  expect(whole.map(({ kind }) => kind)).toEqual(['start', 'end', 'exit', 'prompt']);
  for (let cut = 0; cut <= text.length; cut++) {
    const first = parseReports(text.slice(0, cut));
    expect([...first.reports, ...parseReports(first.rest + text.slice(cut)).reports], `at ${cut}`).toEqual(whole);
  }
});

test('a command has its text, directory, time, exit code and duration', () => {
  expect(commandsOf(start('make') + end(2))).toMatchObject([
    { text: 'make', cwd: '/srv/my app', startedAt: 10_500, exitCode: 2, durationMs: 1250 },
  ]);
});

test.for([
  ['10', 10_400, 10_400],
  ['10', 99_000, 10_999],
  ['10', null, 10_000],
  ['-', 10_400, 10_400],
  ['-', null, null],
])('a start at %s s that is read at %s ms is dated %s', ([time, date, expected]) => {
  expect(commandsOf(start('ls', { time }), date)[0].startedAt).toBe(expected);
});

test('the screen is only sure to show the reports that came before its capture', () => {
  const commands = new ReportedCommands();
  commands.note(parseReports(start('ls') + end(0) + start('make')).reports, 0, 2);
  expect(commands.unplaced.map(({ isStartShown }) => isStartShown)).toEqual([true, false]);
});

test("a pasted command's exit code comes with the start of the next", () => {
  const commands = commandsOf(start('false') + start('true', { code: 1 }) + end(0));
  expect(commands.map(({ exitCode }) => exitCode)).toEqual([1, 0]);
});

test('an inner shell has its own commands, and the outer one gets its code at last', () => {
  const inner = `v2 prompt 8\n${start('ls', { shell: 8 })}${end(2, { shell: 8 })}${start('exit 5', { shell: 8 })}`;
  expect(commandsOf(start('bash') + inner + end(5)).map(({ exitCode, isOver }) => [exitCode, isOver])).toEqual([
    [5, true],
    [2, true],
    [undefined, true],
  ]);
});

test.for([
  ['make', 'clear && make'],
  ['clear', ' clear'],
  ['cat secret', ' cat secret'],
])('a line that history left out, and that ended with %j, is %j', ([lastPart, inferredText]) => {
  const [command] = commandsOf(start('clear && make', { known: 'previous' }) + end(0, { lastPart }));
  expect(command.inferredText).toBe(inferredText);
});

test.for([
  ['ls', ['🚀 ~ ls'], { prompt: '🚀 ~ ', lineCount: 1 }],
  ['ls', [`${'~ ls'.padEnd(31)}12:00:00`], { prompt: '~ ', lineCount: 1 }],
  ['echo one two', ['$ echo on', 'e two', 'one two'], { lineCount: 2 }],
  ['cat <<E\na\n\nE', ['$ cat <<E', '∙ a', '∙', '∙ E', 'a'], { lineCount: 4 }],
  ['for a in b; do c; done', ['$ for a in b', '> do c', '> done'], { lineCount: 3 }],
  [`echo ${'x'.repeat(33)}`, [`$ echo ${'x'.repeat(33)}output`], { trailing: 'output' }],
  ['make all', ['$ make \\', '> all'], { lineCount: 2 }],
  ['cat note-b', ['$ cat note-', 'note-a  note-b'], null],
  ['cat b', ['$ cat', 'a  b'], null],
  ['make', [`${'$ make test'.padEnd(31)}12:00:00`], null],
  ['ls', ['$ tools'], null],
  ['ls', ['$ ls -l'], null],
  ['echo a b', ['$ echo a', 'a'], null],
])('the echo of %j in %j', ([command, texts, expected]) => {
  const echo = matchEcho(
    command,
    texts.map((text) => ({ text })),
    0,
    40,
  );
  expect(echo && { ...echo, lineCount: echo.lines.length }).toEqual(expected && expect.objectContaining(expected));
});
