import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  bash,
  Conversation,
  failing,
  image,
  numbered,
  read,
  text,
  thinking,
  write,
} from '../editor/support/conversation.ts';
import { seededRandom } from '../support/random.ts';
import { median } from './support/numbers.ts';

const MB = 1e6;
const PARSE_EACH_LINE = `for (const line of require('fs').readFileSync(process.argv[1], 'utf8').split('\\n')) if (line) JSON.parse(line);`;
const REPORT_MEMORY = `process.on('exit', () => require('fs').writeFileSync(process.env.PEAK, String(process.resourceUsage().maxRSS)));`;

export default async function benchmarkEditor() {
  const folder = mkdtempSync(join(tmpdir(), 'panelog-bench-'));
  try {
    const small = measure(folder, 20 * MB, 7);
    const large = measure(folder, 200 * MB, 3);
    const ratio = small.cleanMs / small.parseMs;
    const growth = large.cleanMs / small.cleanMs;
    const memory = large.peakBytes / large.bytes;
    return [
      {
        measure: 'Full clean of a 20 MB transcript',
        target: 'at most 4 times a script that parses each line',
        result: `${ratio.toFixed(1)} times (${small.cleanMs} ms, ${small.parseMs} ms)`,
        met: ratio <= 4,
      },
      {
        measure: 'Full clean of a 200 MB transcript',
        target: 'at most 10 times the 20 MB one',
        result: `${growth.toFixed(1)} times (${large.cleanMs} ms)`,
        met: growth <= 10,
      },
      {
        measure: 'Peak memory while cleaning 200 MB',
        target: 'under 4 times the file',
        result: `${memory.toFixed(1)} times (${Math.round(large.peakBytes / MB)} MB)`,
        met: memory < 4,
      },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Whole processes, in turn, with the commit to disk included. */
function measure(folder, size, rounds) {
  const [original, preload, peak] = [`${size}.jsonl`, 'preload.cjs', 'peak'].map((name) => join(folder, name));
  writeTranscript(original, size);
  writeFileSync(preload, REPORT_MEMORY);
  const env = { PATH: process.env.PATH, HOME: folder, PEAK: peak };
  const time = (...args) => {
    const start = performance.now();
    execFileSync(process.execPath, ['--require', preload, ...args], { env });
    return Math.round(performance.now() - start);
  };

  const runs = Array.from({ length: rounds }, () => {
    const scratch = mkdtempSync(join(folder, 'run-'));
    const file = join(scratch, 'chat.jsonl');
    copyFileSync(original, file);
    const parseMs = time('--eval', PARSE_EACH_LINE, file);
    const cleanMs = time('dist/cli.js', '-S', join(folder, 'tmux'), 'transcript', 'clean', file);
    rmSync(scratch, { recursive: true });
    return { parseMs, cleanMs, peakBytes: 1024 * Number(readFileSync(peak, 'utf8')) };
  });
  const medianOf = (key) => median(runs.map((run) => run[key]));
  return {
    bytes: statSync(original).size,
    parseMs: medianOf('parseMs'),
    cleanMs: medianOf('cleanMs'),
    peakBytes: medianOf('peakBytes'),
  };
}

/** Lines of about 1.5 KB on average, with work for every operation. */
function writeTranscript(file, size) {
  const random = seededRandom(1);
  const chat = new Conversation();
  const source = () => `src/module-${random.int(1, 400)}.js`;
  do {
    chat.snapshot().prompt(random.chance(0.05) ? [image(100_000), text('Why does it look like this?')] : 'Carry on.');
    const reads = [source(), source()].map((path) => read(path, { output: numbered(random.int(10, 200)) }));
    chat.parallel(reads, { lead: [thinking(numbered(8)), text('Reading.')], beforeResult: () => chat.progress() });
    chat.use(write(source()));
    if (random.chance(0.2)) chat.use(failing(bash('npm test')));
    const stdout = numbered(random.pick([5, 20, 60, 400]));
    const test = { ...bash('npm test', stdout), fields: { toolUseResult: { stdout } } };
    chat.parallel([test], { beforeResult: () => chat.progress(numbered(10)).progress(numbered(20)) });
    if (random.chance(0.1)) chat.use(read('/srv/other/notes.md'));
    if (random.chance(0.1)) chat.aside(read(source()));
    chat.reply(`${numbered(10)}\n${random.chance(0.2) ? '─'.repeat(60) : ''}\nDone.`);
    appendFileSync(file, chat.bytes);
    chat.lines = [];
  } while (statSync(file).size < size);
}
