import { seededRandom } from '../../support/random.ts';

const SYLLABLES =
  'ac al an ar auth cache con data de en er ex file form get in io item key link list load lo ma net node or page par path pro re route ser set sion store sync ta ter time tion un user ver view work'.split(
    ' ',
  );

/** An endless, seeded run of a developer's commands, with the output of compilers, test runners, git and servers. */
export function* developerCommands(seed = 1) {
  const { int, next, pick, chance } = seededRandom(seed);
  const words = Array.from({ length: 5000 }, () => Array.from({ length: int(1, 3) }, () => pick(SYLLABLES)).join(''));
  // As in real text, a few words are very common and most are rare.
  const word = () => words[Math.floor(words.length ** next()) - 1];
  const many = (least, most, make, between = '\n') => Array.from({ length: int(least, most) }, make).join(between);
  const phrase = () => many(3, 8, word, ' ');
  const path = () => `src/${word()}/${word()}.${pick(['ts', 'ts', 'py', 'go', 'json'])}`;
  const hex = (length) => many(length, length, () => int(0, 15).toString(16), '');
  const clock = () => [int(0, 23), int(0, 59), int(0, 59)].map((part) => `${part}`.padStart(2, '0')).join(':');

  const kinds = [
    () => [`cd ${word()}`, ''],
    () => [`git add ${path()}`, ''],
    () => [
      'git status',
      `On branch ${word()}\nChanges not staged for commit:\n  (use "git add <file>..." to update what will be committed)\n${many(1, 12, () => `        modified:   ${path()}`)}`,
    ],
    () => ['git log --oneline', many(5, 25, () => `${hex(7)} ${phrase()}`)],
    () => [
      `git diff ${path()}`,
      many(10, 90, () => `${pick([' ', ' ', '+', '-'])}  const ${word()} = await ${word()}.${word()}(${word()});`),
    ],
    () => [
      'ls -l',
      many(
        3,
        30,
        () =>
          `-rw-r--r-- 1 dev dev ${`${int(0, 99_999)}`.padStart(6)} Mar ${int(10, 28)} ${clock().slice(0, 5)} ${word()}.ts`,
      ),
    ],
    () => [
      'npm test',
      `${many(5, 60, () => ` ✓ ${path()} (${int(1, 40)} tests) ${int(1, 900)}ms`)}\n\n Tests  ${int(9, 900)} passed`,
    ],
    () => ['make', many(5, 50, () => `cc -O2 -Wall -Iinclude -c ${path()} -o build/${word()}.o`)],
    () => [`grep -rn ${word()} src`, many(1, 25, () => `${path()}:${int(1, 400)}:  // ${phrase()}`)],
    () => [
      `docker logs ${word()}`,
      many(
        5,
        40,
        () => `2026-03-02T${clock()}Z INFO GET /api/${word()}/${int(1, 9999)} 200 ${int(1, 300)}ms id=${hex(16)}`,
      ),
    ],
    () => [
      `node ${path()}`,
      `TypeError: ${phrase()}\n${many(4, 12, () => `    at ${word()} (/home/dev/${path()}:${int(1, 400)}:${int(1, 60)})`)}`,
      1,
    ],
  ];
  for (;;) {
    const [text, body, exitCode = chance(0.03) ? 2 : 0] = pick(kinds)();
    yield { text, body, exitCode, durationMs: int(5, 9000) };
  }
}
