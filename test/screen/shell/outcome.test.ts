import { expect, test } from 'vitest';
import { findCrash, guessOutcome } from '../../../src/screen/shell/outcome.ts';

const guess = (command, output) => guessOutcome(command, output.split('\n'));

test.for([
  ['git merge nosuch', 'merge: nosuch - not something we can merge'],
  [
    'git pull',
    'There is no tracking information for the current branch.\nPlease specify which branch.\n\n    git pull',
  ],
  ['git merge side', 'CONFLICT (content): Merge conflict in a\nAutomatic merge failed; fix conflicts and then commit.'],
  ['git stauts', "git: 'stauts' is not a git command. See 'git --help'.\n\nThe most similar command is\n\tstatus"],
  ['git log nosuch', "fatal: ambiguous argument 'nosuch': unknown revision or path"],
  ['git status', 'Schwerwiegend: Kein Git-Repository (oder irgendeines der Elternverzeichnisse): .git'],
  ['curl localhost:1', "curl: (7) Failed to connect to localhost port 1 after 0 ms: Couldn't connect to server"],
  ['ssh far', 'ssh: Could not resolve hostname far: Name or service not known'],
  ['ssh far', 'dev@far: Permission denied (publickey).'],
  ['ssh', 'usage: ssh [-46AaCfGgKkMNnqsTtVvXxYy]\n           [-b bind_address]'],
  ['ls x', "ls: impossible d'accéder à 'x': Aucun fichier ou dossier de ce type"],
  ['nosuch', 'bash: nosuch: Kommando nicht gefunden.'],
  ['cat x', 'cat: x: そのようなファイルやディレクトリはありません'],
  ['unzip x', 'unzip: cannot find or open x, x.zip or x.ZIP.'],
  ['python3 -m nosuch', '/usr/bin/python3: No module named nosuch'],
  ['docker ps', 'Cannot connect to the Docker daemon at unix:///var/run/docker.sock.'],
  ['pytest', '=========== 1 failed, 3 passed in 0.03s ==========='],
  ['mocha', '  3 passing (9ms)\n  1 failing\n\n  1) adds'],
  ['rspec', '3 examples, 1 failure'],
  ['vitest run', ' Test Files  1 failed | 1 passed (2)\n      Tests  3 passed (3)'],
  ['go test ./...', 'FAIL\tapp/a\t0.01s\nok  \tapp/b\t0.01s\nFAIL'],
  ['npm test && git push', 'Tests: 3 passed, 3 total\nfatal: No configured push destination.'],
  ['eslint .', '✖ 2 problems (1 error, 1 warning)'],
  ['pytest', `${'='.repeat(90)} 1 failed in 0.03s ${'='.repeat(90)}`],
  ['LANG=de tar xf a.tgz', 'tar: a.tgz: Funktion open fehlgeschlagen: Datei oder Verzeichnis nicht gefunden'],
  ['sha256sum -c sums', 'sha256sum: sums: no properly formatted checksum lines found'],
  ['unzip x', 'unzip:  cannot find or open x, x.zip or x.ZIP.'],
  ['git log', 'ödesdigert: inte ett git-arkiv'],
  ['git log', 'fatal\u00a0: ni ceci ni aucun de ses répertoires parents'],
  ['cmake .', 'CMake Error at CMakeLists.txt:2 (message):\n  no'],
  ['ruby a.rb', "a.rb:1:in `<main>': no (RuntimeError)"],
  ['perl a.pl', 'BEGIN failed--compilation aborted at a.pl line 1.'],
  ['openssl x509 -in a', 'Unable to load certificate'],
])('%s has failed after %j', ([command, output]) => {
  expect(guess(command, output)).toBe('failed');
});

test.for([
  ['vitest run', 'Error: no network\n    at f (a.js:1:1)\n Test Files  1 passed (1)\n      Tests  3 passed (3)'],
  ['jest', 'Error: expected\nTests:       3 passed, 3 total\nTime:        1 s'],
  ['pytest -s', 'ERROR retrying\n=========== 4 passed, 1 warning in 0.03s ==========='],
  ['pytest -s', `Error: logged\n${'='.repeat(90)} 1 passed in 0.03s ${'='.repeat(90)}`],
  ['python -m unittest', 'ValueError: logged\nRan 2 tests in 0.001s\n\nOK'],
  ['node --test', 'Error: logged\nℹ tests 2\nℹ pass 2\nℹ fail 0\nℹ cancelled 0'],
  ['cargo test', 'error: logged\ntest result: ok. 4 passed; 0 failed; 0 ignored'],
  ['go test', 'Error: logged\nPASS\nok  \tapp\t0.01s'],
  ['mvn test', '[ERROR] logged\n[INFO] Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS'],
  ['grep -r Error: src', 'src/a.ts: Error: no'],
  ['git log --oneline', 'a1b2c3d Fix fatal: no remote'],
  ['npm run dev', 'ERROR GET /a\n^C'],
])('the errors of %s are outweighed in %j', ([command, output]) => {
  expect(guess(command, output)).toBe('passed');
});

test.for([
  ['make', "make: Nothing to be done for 'all'."],
  ['mkdir -v a', "mkdir: created directory 'a'"],
  ['tar cf a.tar sock', 'tar: sock: socket ignored'],
  ['whereis ls', 'ls: /usr/bin/ls /usr/share/man/man1/ls.1.gz'],
  ['egrep a b', 'grep: warning: stray \\ before a'],
  ['git --help', 'usage: git [-v | --version]'],
  ['eslint .', '✖ 2 problems (0 errors, 2 warnings)'],
  ['serve --help', '  --log-level  [choices: "DEBUG", "INFO", "ERROR"]'],
  ['./report', '3 failed logins were blocked\n12 errors fixed'],
])('nothing is guessed of %s from %j', ([command, output]) => {
  expect(guess(command, output)).toBeUndefined();
});

const CRASH = '[nodemon] app crashed - waiting for file changes before starting...';

test.for([
  [`Error: no\n${CRASH}`, CRASH],
  [`${CRASH}\n[nodemon] restarting due to changes...`, null],
  [`[api] ${CRASH}\n[web] page reload a.css`, `[api] ${CRASH}`],
  ["Node.js v20.1.0\nFailed running 'a.js'", "Failed running 'a.js'"],
  ['Tests: 1 failed, 2 total\nTime: 1 s\n\nWatch Usage: Press w to show more.', 'Tests: 1 failed, 2 total'],
  ['1 failed in 1s\nChange detected\ncollecting', '1 failed in 1s'],
  ['1 failed in 1s\nChange detected\n2 passed in 1s', null],
  [
    '[10:00:00 AM] Found 2 errors. Watching for file changes.',
    '[10:00:00 AM] Found 2 errors. Watching for file changes.',
  ],
  ['Found 2 errors. Watching for file changes.\nFound 0 errors. Watching for file changes.', null],
  ['[Finished running. Exit status: 101]', '[Finished running. Exit status: 101]'],
  ['[Finished running. Exit status: 0]', null],
  ['1 failed in 1s\nListening on :8080', null],
  ['ERROR GET /a 500\nTraceback (most recent call last):\nKeyError: 1', null],
])('a program that has printed %j stands on %j', ([output, crash]) => {
  expect(findCrash(output.split('\n'))).toBe(crash);
});
