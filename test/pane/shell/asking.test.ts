import { expect, test } from 'vitest';
import { questionAsked } from '../../../src/pane/shell/asking.ts';
import { findRequest } from '../../../src/screen/request.ts';

const LINES = { readsLines: true, echoes: true };
const KEYS = { readsLines: false, echoes: false };
const TERMINALS = {
  reading: { input: 'reading', modes: LINES },
  hiding: { input: 'reading', modes: { ...LINES, echoes: false } },
  busy: { input: 'none', modes: null },
  polling: { input: 'unknown', modes: LINES },
  raw: { input: 'unknown', modes: KEYS },
  'only listening': { input: 'listening', modes: KEYS, hasNoOtherInput: true },
  serving: { input: 'listening', modes: KEYS },
  'reading keys': { input: 'reading', modes: KEYS },
  'reading one key': { input: 'reading', modes: { ...KEYS, mergesReturn: true } },
};

/** The cursor is at the end of the text. */
function asked(command, terminal, text) {
  const rows = text.split('\n');
  const cursor = { x: rows.at(-1).length, y: rows.length - 1 };
  const screen = { rows: rows.map((row) => row.trimEnd()), width: 80, cursor, alternate: false };
  const request = findRequest(screen);
  const kind = { ssh: 'carrier', bash: 'shell', zsh: 'shell' }[command] ?? 'program';
  const entered = terminal.startsWith('reading') ? command : undefined;
  const context = { screen, command, output: rows, foreground: { kind }, entered };
  return request && questionAsked(request, context, { ...TERMINALS[terminal], programs: [command] });
}

test.for([
  ['python3', 'reading', 'Nombre ', { kind: 'input', text: 'Nombre' }],
  ['python3', 'reading', 'Name: Ali', { text: 'Name:' }],
  ['python3', 'reading', 'Wie heißt du?\n> ', { text: 'Wie heißt du?' }],
  ['perl', 'reading', 'Fichier> ', { text: 'Fichier>' }],
  ['sudo', 'hiding', '[sudo] Geheimnis für dev: ', { kind: 'password' }],
  ['sh', 'polling', 'Name: ', { text: 'Name:' }],
  ['sh', 'reading', 'Bitte den Namen eingeben\n', { text: 'Bitte den Namen eingeben' }],
  ['bash', 'reading one key', 'Taste drücken', { text: 'Taste drücken' }],
  ['zsh', 'reading one key', 'Eine Taste bitte\n', { text: 'Eine Taste bitte' }],
  ['python3', 'raw', '-> total = 1\n(Pdb) ', { text: '(Pdb)' }],
  ['node', 'raw', '? Tea › - Use arrow-keys. Return to submit.\n    a\n❯   b\n', { text: 'Tea', selected: 1 }],
  ['node', 'raw', '◆  Tea\n│  ● a\n│  ○ b\n└\n', { text: 'Tea', options: ['a', 'b'] }],
  ['node', 'raw', '? Tea\n❯ ◯ a\n  ◯ b', { keys: [['Space'], ['Down', 'Space']] }],
  ['ssh', 'raw', 'Fortfahren? [J/n] ', { kind: 'confirm', options: ['j', 'n'] }],
  ['ssh', 'raw', 'Продолжить? [Д/н] ', { options: ['д', 'н'] }],
  ['ssh', 'raw', '[sudo] Passwort für dev: ', { kind: 'password' }],
  ['ssh', 'raw', 'Full Name []: ', { kind: 'input' }],
  ['node', 'only listening', 'Overwrite it?\n', { text: 'Overwrite it?' }],
  ['node', 'only listening', '削除しますか？\n', { text: '削除しますか？' }],
  ['node', 'only listening', 'Choisissez une action :\n', { text: 'Choisissez une action :' }],
  ['node', 'only listening', 'Press any key to continue\n', { text: 'Press any key to continue' }],
  ['node', 'only listening', 'Delete 14 files? y confirms.\n', { text: 'Delete 14 files? y confirms.' }],
  ['node', 'only listening', 'Which stage?\n  [s] staging\n', { text: 'Which stage?\n  [s] staging' }],
  ['python3', 'reading', 'Press Enter to deploy, or Ctrl-C to abort ', { kind: 'input' }],
  ['python3', 'reading', 'Cluster (Ctrl+C cancels): ', { text: 'Cluster (Ctrl+C cancels):' }],
  ['python3', 'reading', '[2/5] Discount (at most 50%): ', { text: '[2/5] Discount (at most 50%):' }],
  ['xargs', 'reading', 'rm a?...', { text: 'rm a?...' }],
  ['fzf', 'raw', 'ls\n  b.txt    │\n> a.txt    │\n  2/2 ──────\n> ', { options: ['b.txt', 'a.txt'] }],
])('%s, %s, asks with %j', ([command, terminal, text, dialog]) => {
  expect(asked(command, terminal, text)).toMatchObject(dialog);
});

test.for([
  ['bash', 'raw', 'Brew? [y/N] n\n❯ make\n  compiled\n╭─ ~/tea\n╰─'],
  ['sleep', 'busy', 'Continue? [y/N] '],
  ['tail', 'polling', 'Continue? [y/N] '],
  ['journalctl', 'polling', 'Password: '],
  ['curl', 'polling', 'Downloading: '],
  ['ssh', 'raw', 'Building: '],
  ['ssh', 'raw', 'Speed (km/h) '],
  ['ssh', 'raw', 'far:~ λ '],
  ['ssh', 'raw', 'Name:\n:'],
  ['ssh', 'raw', '(venv) far:~ λ '],
  ['bash', 'raw', "(reverse-i-search)`': "],
  ['zsh', 'reading keys', 'my own prompt '],
  ['poetry', 'raw', '(app) dev@box:~/app$ git commit -m fix: '],
  ['node', 'raw', 'Watch Usage: Press w to show more.'],
  ['node', 'raw', 'Watch Usage\n › Press a to run all tests.\n › Press q to quit.\n'],
  ['node', 'raw', ' ❯ a.test.ts (1 failed)\n   × adds\n FAIL  Tests failed.\n       press h to show help\n'],
  ['java', 'reading', '<=====--------> 40% EXECUTING [3s]'],
  ['java', 'reading', 'Server started, press Enter to stop '],
  ['monitor', 'raw', '  343 root      20   0       0 I   4.4   1:54.78 kworker '],
  ['node', 'serving', 'Ready\nreceived: how are you?\n'],
  ['node', 'raw', 'Routes:\n'],
  ['node', 'only listening', 'Listening on:\n'],
  ['node', 'only listening', 'Press q to quit\nreceived: how are you?\n'],
  ['node', 'only listening', 'Error: no module "a". Did you mean "b"?\n'],
  ['node', 'only listening', ' › Press Enter to trigger a test run.\n'],
  ['java', 'reading', 'select * from tea where id = ?\n'],
  ['cat', 'reading', 'some notes\n'],
  ['cat', 'reading', 'is this a note?\n'],
  ['less', 'reading keys', 'Continue? [y/N] '],
  ['git', 'reading keys', '--Mehr--(12%)'],
  ['python3', 'raw', '>>> '],
  ['sqlite3', 'reading', 'sqlite> '],
  ['psql', 'raw', 'shop=# '],
  ['mariadb', 'raw', 'MariaDB [shop]> '],
  ['irb', 'raw', 'irb(main):001> '],
  ['gdb', 'raw', '(gdb) '],
  ['lua', 'reading', 'Lua 5.4\n> '],
])('%s, %s, asks nothing with %j', ([command, terminal, text]) => {
  expect(asked(command, terminal, text)).toBeNull();
});
