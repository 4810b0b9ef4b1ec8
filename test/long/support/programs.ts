import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../../support/sandbox.ts';

const bin = (name) => join(ROOT, 'node_modules/.bin', name);
const library = (name) => JSON.stringify(createRequire(import.meta.url).resolve(name));
const CHOICES =
  "[{ value: 'green', name: 'Green', label: 'Green' }, { value: 'black', name: 'Black', label: 'Black' }]";

/** Each program runs in a folder of its own that holds these, and a repository with one commit and one change. */
export const FILES = {
  'ask.py': 'input("Wie heißt du? Name: ")\n',
  'bare.py': 'input("Nombre del proyecto ")\n',
  'stop.py': 'total = 1\nbreakpoint()\nprint(total)\n',
  'socket_wait.py':
    'import socket\nleft, right = socket.socketpair()\nprint("Waiting for the database: ", end="", flush=True)\nleft.recv(1)\n',
  'test_pass.py':
    'import unittest\nclass T(unittest.TestCase):\n  def test(self): print("Error: as expected", flush=True)\n',
  'test_fail.py': 'import unittest\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(1, 2)\n',
  'readline.mjs':
    "import { createInterface } from 'node:readline';\ncreateInterface(process.stdin, process.stdout).question('Nom du paquet : ', () => {});\n",
  'inquirer.mjs': `import select from ${library('@inquirer/select')};\nawait select({ message: 'Welcher Tee', choices: ${CHOICES} });\n`,
  'clack-list.mjs': `import { select } from ${library('@clack/prompts')};\nawait select({ message: 'Pick a tea', options: ${CHOICES} });\n`,
  'clack-text.mjs': `import { text } from ${library('@clack/prompts')};\nawait text({ message: 'Name the project' });\n`,
  'spinner.mjs': `import { spinner } from ${library('@clack/prompts')};\nspinner().start('Installing');\n`,
  'server.mjs':
    "import { createServer } from 'node:http';\ncreateServer().listen(0, '127.0.0.1', () => process.stdout.write('ERROR cache is cold\\nRequests so far: '));\n",
  'key.mjs': "process.stdin.setRawMode(true).resume();\nconsole.log('Wirklich löschen?');\n",
  'chat.mjs':
    "import { createServer } from 'node:http';\nprocess.stdin.setRawMode(true).resume();\ncreateServer().listen(0, '127.0.0.1', () => console.log('guest: anyone here?'));\n",
  'crash.mjs': "throw new Error('no database');\n",
  'meter.sh': 'for step in 10 20 30; do printf "\\r[====>     ] %s%% " $step; sleep 0.2; done; sleep 600\n',
  'under.sh': 'echo "Bitte den Namen eingeben"; read -r name\n',
  'far.sh': 'printf "Fortfahren? [J/n] "; read -r answer\n',
  'good/a.test.js': "test('a', () => console.error('Error: as expected'));\n",
  'bad/a.test.js': "test('a', () => expect(1).toBe(2));\n",
  'vitest.config.mjs': 'export default { cacheDir: ".cache", test: { globals: true } };\n',
  'typed/a.ts': 'export const count: number = "one";\n',
  'typed/tsconfig.json': '{ "compilerOptions": { "noEmit": true, "types": [] } }\n',
  Makefile: 'all:\n\tfalse\n',
  'long.txt': `${'Continue? [y/N]\nName:\n'.repeat(100)}`,
  'app.log': 'started\nError: lost a packet\nPassword: ',
};

/** The need that a person would see, the command, and something that it shows once it has got there. */
export function programs(closedPort) {
  const waiting = [
    ['read -p "Name: " name', /^Name:/m],
    ['read -p "Fortfahren? [J/n] " answer', /^Fortfahren/m],
    ['read -s -p "[sudo] Passwort für dev: " secret', /^\[sudo/m, { secret: true }],
    ['read -n 1 -p "Weiter mit einer Taste" key', /^Weiter/m],
    [`bash -c 'read -t 600 -p "Port: " port'`, /^Port:/m],
    [`bash -c 'select tea in green black; do :; done'`, '#?', { options: ['green', 'black'] }],
    [`zsh -fc 'read "?お名前: "'`, /^お名前/m],
    [`fish -N -c 'read -P "Город: " city'`, /^Город/m],
    ['sh under.sh', 'Bitte'],
    ['python3 ask.py', 'Name:'],
    ['python3 bare.py', 'Nombre'],
    [`python3 -c 'import getpass; getpass.getpass("Geheimzahl: ")'`, /^Geheimzahl/m, { secret: true }],
    ['python3 stop.py', '(Pdb)', { text: '(Pdb)' }],
    [`perl -e '$| = 1; print "Fichier> "; <STDIN>'`, /^Fichier/m],
    ['node readline.mjs', 'Nom du paquet'],
    ['node key.mjs', 'Wirklich', { text: 'Wirklich löschen?' }],
    ['npm init', 'package name:'],
    ['node inquirer.mjs', 'Black', { text: 'Welcher Tee', options: ['Green', 'Black'] }],
    ['node clack-list.mjs', 'Black', { text: 'Pick a tea', options: ['Green', 'Black'] }],
    ['node clack-text.mjs', '└', { text: 'Name the project' }],
    ['LANGUAGE=de rm -i long.txt', /^rm:/m],
    ['LANGUAGE=ja cp -i long.txt app.log', /^cp:/m],
    ['LANGUAGE=fr git add -p', '[y,n'],
    ['git clean -i', /^What now/m],
    ['ssh-keygen -t ed25519', 'Enter file'],
    ['ssh-keygen -t ed25519 -f key', 'passphrase', { secret: true }],
    ['openssl req -new -newkey ed25519 -nodes -keyout key', 'Country Name'],
    ['LANGUAGE=de whiptail --yesno "Dienste neu starten" 8 40', /<\p{L}+>/u],
    [`script -qc 'sh far.sh' /dev/null`, 'Fortfahren', { options: ['j', 'n'] }],
  ];
  const working = [
    ['printf "Building: "; sleep 600', /^Building/m],
    [`sh -c 'printf "Continue? [y/N] "; sleep 600'`, /^Continue/m],
    [`script -qc 'printf "Building: "; sleep 600' /dev/null`, /^Building/m],
    ['python3 socket_wait.py', 'Waiting for'],
    ['tail -f app.log', 'Password:'],
    ['python3 -m http.server 0 --bind 127.0.0.1', 'Serving'],
    ['node server.mjs', 'Requests so far'],
    ['node chat.mjs', 'anyone here'],
    ['node spinner.mjs', 'Installing'],
    ['sh meter.sh', '30%'],
    ['cat > notes.txt', 'notes.txt'],
    ['top', 'PID'],
    ['watch -n 1 cat app.log', 'Password:'],
    ['less long.txt', 'Name:'],
    ['LANGUAGE=de more long.txt', /--\p{L}+--/u],
    ['LESS=FRX git -p show HEAD:long.txt', /^:$/m],
    ['vim -u NONE "+startinsert!" long.txt', 'Name:'],
    ['LANGUAGE=fr nano long.txt', 'Name:'],
    [`script -qc 'less -X long.txt' /dev/null`, 'Name:'],
    [`${bin('vitest')} --dir good`, 'Waiting for file changes'],
    [`${bin('nodemon')} server.mjs`, 'Requests so far'],
  ];
  const resting = [
    ['python3', '>>>'],
    ['node', /^>/m],
    ['sqlite3', 'sqlite>'],
    ["PS1='$ ' sh", /^\$$/m],
    [`script -qc "env PS1='far:~ λ ' bash --norc" /dev/null`, /^far:~/m],
  ];
  const finished = [
    ['python3 -m unittest test_pass', 'OK'],
    [`${bin('vitest')} run --dir good`, 'Duration'],
    ['grep Error app.log', 'lost a packet'],
    ['git status --short', 'app.log'],
  ];
  const failed = [
    ['git merge nosuch', /^merge:/m],
    ['git pull', 'tracking'],
    ['LANGUAGE=de git checkout nosuch', /^\p{L}+: .*nosuch/mu],
    [`curl -q http://127.0.0.1:${closedPort}`, 'curl: ('],
    [`ssh -F /dev/null -p ${closedPort} 127.0.0.1`, 'ssh: '],
    ['LANGUAGE=ru ls nosuch', /^ls:/m],
    ['LANGUAGE=fr make', '***'],
    ['python3 -m unittest test_fail', 'FAILED'],
    ['npm run nosuch', /^npm (?:error|ERR!)/m],
    [`${bin('nodemon')} crash.mjs`, 'app crashed'],
    ['node --watch crash.mjs', 'Failed running'],
    [`${bin('vitest')} --dir bad`, 'Tests failed'],
    [`${bin('tsc')} --watch -p typed`, /error/],
  ];
  return Object.entries({ waiting, working, resting, finished, failed }).flatMap(([state, rows]) =>
    rows.map(([command, sign, question]) => ({ state, command, sign, question })),
  );
}
