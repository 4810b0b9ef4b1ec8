import { expect, test } from 'vitest';
import { MAX_REPORT_LENGTH, parseReports } from '../../../src/screen/shell/reports.ts';
import { seededRandom } from '../../support/random.ts';

const SEEDS = Array.from({ length: 200 }, (_, index) => index + 1);
const PIECES = [
  'ls',
  ' ',
  '\n',
  '\r\n',
  '\t',
  '日本',
  '🍵',
  '\\',
  '\ufeff',
  '\u2028',
  'v2 prompt 9\n',
  'v1 0 1 2:ab\n',
  'v2 end 1 - 0 -',
];
const JUNK = ['\n', 'junk\n', '\0\0\0\n', 'v3 start 7\n', 'v2 prompt x\n', `v2 end 7 - ${'9'.repeat(400)} -\0\0\n`];

/** A report as a shell writes it, and what it means. */
function randomReport({ int, pick }) {
  const words = () => Array.from({ length: int(0, 6) }, () => pick(PIECES)).join('');
  const [shell, code, seconds, cwd, text] = [int(1, 4e6), pick([0, 1, 130, -1, 1000]), int(0, 4e9), words(), words()];
  const [written, time] = pick([
    ['-', null],
    [`${seconds}`, { earliest: seconds * 1000, latest: seconds * 1000 + 999 }],
    [`${seconds}${pick(['.', ','])}5000000000`, { earliest: seconds * 1000 + 500, latest: seconds * 1000 + 500 }],
  ]);
  return pick([
    [
      `v2 start ${shell} ${written} ${code} text\0${cwd}\0${text}\0\n`,
      { kind: 'start', shell, time, cwd, text, known: 'text', previousExitCode: code },
    ],
    [
      `v2 end ${shell} ${written} ${code} 12\0${text}\0\n`,
      { kind: 'end', shell, time, exitCode: code, durationMs: 12, lastPart: text },
    ],
    [`v2 prompt ${shell}\n`, { kind: 'prompt', shell }],
    [`v1 ${code} - 2:ls\n`, { kind: 'exit', exitCode: code, durationMs: null, signature: '2:ls' }],
  ]);
}

function parseInPieces(text, { int }) {
  const all = [];
  let rest = '';
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = from + int(1, 60);
    const parsed = parseReports(rest + text.slice(from, to));
    all.push(...parsed.reports);
    rest = parsed.rest;
  }
  return all;
}

test('reports come back as they were written, whatever junk is between them and wherever reads cut them', () => {
  for (const seed of SEEDS) {
    const random = seededRandom(seed);
    const written = Array.from({ length: 12 }, () => randomReport(random));
    const text = written.map(([bytes]) => (random.chance(0.3) ? random.pick(JUNK) : '') + bytes).join('');
    expect(parseInPieces(text, random), `seed ${seed}`).toEqual(written.map(([, report]) => report));
  }
});

test('a report that a full disk cut short does not stop the ones that follow a whole command', () => {
  for (const seed of SEEDS) {
    const random = seededRandom(seed);
    const [torn] = randomReport(random);
    const [bytes, report] = randomReport(random);
    const command = 'v2 start 7 - 0 text\0/\0ls\0\nv2 end 7 - 0 -\0\0\n';
    const text = torn.slice(0, random.int(1, torn.length - 1)) + command + bytes;
    expect(parseInPieces(text, random).at(-1), `seed ${seed}`).toEqual(report);
  }
});

test.for([
  ['text', `v2 start 7 - 0 text\0/\0${'v2 prompt 9\n'.repeat(MAX_REPORT_LENGTH / 10)}\0\n`],
  ['time', `v2 start 7 ${'9'.repeat(13)} 0 text\0/\0ls\0\n`],
  ['duration', `v2 end 7 - 0 ${'9'.repeat(13)}\0\0\n`],
])('a report whose %s is past its limit is skipped', ([, text]) => {
  expect(parseReports(`${text}v2 prompt 7\n`)).toEqual({ reports: [{ kind: 'prompt', shell: 7 }], rest: '' });
});
