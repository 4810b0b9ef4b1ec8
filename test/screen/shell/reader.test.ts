import { expect, test } from 'vitest';
import { deriveEvents } from '../../../src/pane/shell/derive.ts';
import { findDialog } from '../../../src/screen/dialog.ts';
import { Excerpt } from '../../../src/screen/excerpt.ts';
import { fingerprint } from '../../../src/screen/fingerprint.ts';
import { ExitCodes } from '../../../src/screen/shell/exit-codes.ts';
import { Prompts } from '../../../src/screen/shell/prompts.ts';
import { parseReports } from '../../../src/screen/shell/reports.ts';
import { isIncomplete } from '../../../src/screen/shell/syntax.ts';
import { seededRandom } from '../../support/random.ts';

function eventsOf(text, learned = null) {
  const prompts = new Prompts();
  if (learned) prompts.learn(learned);
  const lines = text.split('\n').map((line, index) => ({ era: 0, address: index * 10_000, text: line }));
  return [...deriveEvents(lines, prompts, { width: 80, folder: 'app' }).drafts.values()];
}

const textsOf = (kind, ...args) =>
  eventsOf(...args)
    .filter((event) => event.kind === kind)
    .map(({ text }) => text);

test.for([
  'dev@box:~/my app$ make',
  '(venv) [dev@box app]$ make',
  'dev@Box app % make',
  'dev@box ~/app (main) [2]> make',
  'Box:app dev$ make',
  'bash-3.2$ make',
  '➜  app git:(main) ✗ make',
  '└─$ make',
])('knows the prompt of %s without having seen it', (line) => {
  expect(textsOf('command', line, 'other> ')).toEqual(['make']);
});

test.for([
  ['~/app main* ❯ ', '/tmp ❯ make', ' ❯ test/a.test.ts'],
  [' ~/app \ue0b0 ', ' /tmp \ue0b0 make', '   a \ue0b0 b'],
  ['box% ', '(env) box% make', '50% done'],
  ['[12:00:01] ~/app $ ', '[09:30:00] /etc/ssh $ make', '[12:00:01] costs $ 5'],
  ['~/app (main)> ', '/srv [1]> make', '> app@1.0.0 test'],
  ['$ ', '$ make', '$HOME is not set'],
  ['~/app 🐟 ', '/srv 🐟 make', '🐟 caught'],
  ['⋊> ~/app ', '⋊> /srv make', '⋊> done'],
])('having seen %j, takes %j for a command and %j for output', ([learned, command, output]) => {
  expect(textsOf('command', `${command}\n${output}`, learned)).toEqual(['make']);
});

test.for([
  ['TypeError: no\n    at f (a.js:1:1)\n    at g (a.js:2:1) {\n  code: 1\n}\n\nNode.js v20.0.0', ['TypeError: no']],
  ['Traceback (most recent call last):\n  File "a.py", line 1\n    f()\nKeyboardInterrupt', ['KeyboardInterrupt']],
  [
    'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1\n\nDuring handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File "a.py", line 3\nValueError: 2',
    ['KeyError: 1\nValueError: 2'],
  ],
  [
    'Exception in thread "main" a.B: no\n\tat a.C.d(C.java:1)\nCaused by: java.io.IOException: x\n\t... 3 more',
    ['Exception in thread "main" a.B: no'],
  ],
  ['panic: no\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:5 +0x1d\nexit status 2', ['panic: no']],
  ['error[E0308]: mismatched types\n --> a.rs:1:1\n12 | let x\n  | ^', ['error[E0308]: mismatched types']],
  ['Error: one\n    at f (a.js:1:1)\nError: two\n    at f (a.js:1:1)', ['Error: one', 'Error: two']],
  ['a.ts(1,1): error TS1: x\nb.ts(1,1): error TS2: y', ['a.ts(1,1): error TS1: x\nb.ts(1,1): error TS2: y']],
  ['Found 0 errors.\nerrors.ts  error-page.html\n12 passed, 0 failed', []],
])('the failures in %j', ([output, failures]) => {
  expect(textsOf('error', `$ run\n${output}\n$`)).toEqual(failures);
});

test('a prompt with a clock is found after output that has no newline', () => {
  expect(textsOf('command', '[09:00:00] app > a\nout[09:00:01] app > b', '[12:00:01] app > ')).toEqual(['a', 'b']);
});

test.for([
  ['okdev@box:~$', 'ok'],
  ['42dev@box:/srv$', '42'],
  ['{"a": 1}dev@box:/srv$', '{"a": 1}'],
  ['ok(venv) dev@box:/srv$', 'ok'],
  ['(venv) dev@box:/srv$', undefined],
  ['root@box:/srv#', undefined],
])('the output that runs into the prompt %s is %s', ([line, output]) => {
  const [first, second] = eventsOf(`dev@box:~$ a\n${line} b\ndev@box:~$`, 'dev@box:~$ ');
  expect([first.meta.preview || undefined, second.text]).toEqual([output, 'b']);
});

test.for([
  ['50%'.padEnd(80), '50'],
  ['50%', '50%'],
])('under zsh, the row %j is the output %s', ([row, output]) => {
  const prompts = new Prompts();
  prompts.learn('box% ');
  const rows = ['box% a', row, 'box% '].map((text) => ({ text, wraps: false }));
  const spans = new Excerpt({ width: 80 }, 0, rows, { row: 2, column: 5 }).linesFrom(0);
  const lines = spans.map((span) => ({ ...span, era: 0, address: span.row * 100 }));
  const [command] = deriveEvents(lines, prompts, { width: 80, folder: 'app' }).drafts.values();
  expect(command.meta.preview).toBe(output);
});

test.for(['❯', '(venv) ❯', '⬢ [Docker] ❯'])('the line above %s is not output', (prompt) => {
  const header = '\nroot in app on \ue0a0 main via ⬢ v20';
  const events = eventsOf(`${header}\n${prompt} echo hi\nhi\n${header}\n${prompt}`, `${prompt} `);
  expect(events.map(({ text, meta }) => [text, meta.preview])).toEqual([['echo hi', 'hi']]);
});

test('hundreds of failures in one command do not fill the log', () => {
  const output = Array.from({ length: 500 }, (_, index) => `ERROR ${index}\nretrying`).join('\n');
  expect(textsOf('error', `$ run\n${output}\n$`).length).toBeLessThanOrEqual(20);
});

test.for([
  [true, ['echo "a', "echo 'a", 'ls |', 'a &&', 'a \\', 'for a in b; do', 'if a; then\nb', 'f() {', 'cat <<EOF\nline']],
  [
    false,
    [
      'echo done',
      'echo if',
      "ls # it's",
      String.raw`echo it\'s`,
      'a &',
      'for a in b; do c; done',
      'cat <<EOF\nEOF',
      'echo $((1<<n))',
    ],
  ],
])('incomplete is %s', ([expected, commands]) => {
  expect(commands.filter((command) => isIncomplete(command) !== expected)).toEqual([]);
});

test('exit codes go to the commands that they are for, or to none', () => {
  const codes = new ExitCodes();
  const pair = (texts, reports) =>
    [
      ...codes.pair(
        texts.map((text) => ({ id: text, text })),
        parseReports(reports).reports,
        0,
      ),
    ].map(([id, { exitCode }]) => [id, exitCode]);
  expect(pair(['ssh far'], '')).toEqual([]);
  expect(pair(['exit'], 'v1 255 9000 6:ssar\n')).toEqual([['ssh far', 255]]);
  expect(pair(['cancelled', 'true', 'false'], 'v1 0 1 4:true\nv1 1 - 5:fase\n')).toEqual([
    ['true', 0],
    ['false', 1],
  ]);
  expect(pair(['one', 'two'], 'v1 3 1 9:????\ngarbage\n')).toEqual([]);
});

test('any text gives events that are in order and distinct', () => {
  const pieces = [
    '$ ',
    'a@b:~$ ',
    '❯ ',
    '> ',
    '"',
    "'",
    '\\',
    '(',
    '[',
    'for ',
    'Error: ',
    '    at ',
    '1. ',
    '[y/N]',
    '語',
    '😀',
    '\t',
    ' ',
    '\n',
    '\n',
    '%',
    '^C',
    'x'.repeat(79),
  ];
  const dialogs = [];
  for (let seed = 1; seed <= 300; seed++) {
    const random = seededRandom(seed);
    const noise = (count) => Array.from({ length: count }, () => random.pick(pieces)).join('');
    const text = noise(120);
    const orders = eventsOf(text, noise(4).replaceAll('\n', '')).map(({ order }) => order);
    expect(orders, `seed ${seed}`).toEqual([...new Set(orders)].sort());

    const rows = text.split('\n');
    const dialog = findDialog({ rows, width: 80, cursor: { x: random.int(0, 80), y: random.int(0, rows.length - 1) } });
    if (dialog) dialogs.push(dialog);
    expect(fingerprint(rows)).toBe(fingerprint([...rows, '']));
  }
  expect(dialogs.filter(({ options }) => options.length > 0).length).toBeGreaterThan(0);
  for (const { keys, options } of dialogs) expect(keys).toHaveLength(options.length);
});
