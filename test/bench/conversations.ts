import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agentNamed } from '../../src/agents/registry.ts';
import { converse } from '../agents/stores/index.ts';
import { STORY } from '../agents/stores/story.ts';
import { median } from './support/numbers.ts';

const MB = 1_000_000;
const CONVERSATIONS = 1000;
const RUNS = 5;
const AGENTS_WITH_FILES = ['claude', 'codex', 'gemini', 'qwen', 'kimi'];
const WORK = { shell: 'make', output: 'cc -O2 -c kettle.c -o kettle.o\n'.repeat(100), exit: 0 };

export default async function benchmark() {
  return [await inTemporaryHome(listing), ...(await inTemporaryHome(hugeTranscript))];
}

function listing(home) {
  const paths = Array.from({ length: CONVERSATIONS }, (_, index) => {
    const conversation = converse(AGENTS_WITH_FILES[index % AGENTS_WITH_FILES.length], home);
    growTo(conversation, MB);
    return conversation.path;
  });
  const list = () => {
    const options = { env: { HOME: home }, encoding: 'utf8' };
    const found = JSON.parse(
      execFileSync(process.execPath, ['dist/cli.js', 'conversations', '/srv/tea', '--json'], options),
    );
    if (found.length !== CONVERSATIONS) throw new Error(`Listed ${found.length} of ${CONVERSATIONS} conversations.`);
  };
  const counting = medianMs(() => execFileSync('wc', ['-l', ...paths]));
  const listed = medianMs(list);
  return {
    measure: '`panelog conversations` over 1,000 conversations of 1 GB in all, start-up included',
    target: 'at most 3 times `wc -l`',
    result: `${(listed / counting).toFixed(1)} times (${listed.toFixed(0)} ms and ${counting.toFixed(0)} ms)`,
    met: listed <= 3 * counting,
  };
}

async function hugeTranscript(home) {
  const conversation = converse('claude', home);
  growTo(conversation, 588 * MB);
  conversation.tell({ ...WORK, output: 'x'.repeat(12 * MB) }, ...STORY);
  const transcript = agentNamed('claude').store.read(conversation);

  const tail = await watched(() => transcript.tail(300));
  const scan = await watched(() => transcript.select(10, ({ body }) => body.includes('kettle slow')));
  if (tail.entries.length !== 300 || scan.entries.length !== 2) throw new Error('The transcript was misread.');
  return [
    ['The newest 300 entries', tail],
    ['A search through all', scan],
  ].map(([task, { ms, growth, pause }]) => ({
    measure: `${task} of a 600 MB transcript with a 12 MB line`,
    target: 'under 100 MB more memory, no pause over 100 ms',
    result: `${ms.toFixed(0)} ms, ${(growth / MB).toFixed(0)} MB more, longest pause ${pause.toFixed(0)} ms`,
    met: growth < 100 * MB && pause < 100,
  }));
}

/** Repeats one tool call's records until the file is this big. */
function growTo(conversation, bytes) {
  const before = statSync(conversation.path).size;
  conversation.tell(WORK);
  const records = readFileSync(conversation.path, 'utf8').slice(-(statSync(conversation.path).size - before));
  const time = String(conversation.time);
  for (let size = before, copy = 0; size < bytes; size += records.length * 20) {
    const copies = Array.from({ length: 20 }, () =>
      records.replaceAll(time, String(copy++).padStart(time.length, '1')),
    );
    appendFileSync(conversation.path, copies.join(''));
  }
}

/** Reads while a timer notes how far memory grows, and how long the event loop is kept waiting. */
async function watched(read) {
  const start = { rss: process.memoryUsage.rss(), time: performance.now() };
  const worst = { growth: 0, pause: 0 };
  let lastTick = start.time;
  const tick = () => {
    worst.growth = Math.max(worst.growth, process.memoryUsage.rss() - start.rss);
    worst.pause = Math.max(worst.pause, performance.now() - lastTick);
    lastTick = performance.now();
  };
  const timer = setInterval(tick, 1);
  const entries = await read().finally(() => clearInterval(timer));
  tick();
  return { entries, ms: performance.now() - start.time, ...worst };
}

function medianMs(run) {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    run();
    return performance.now() - start;
  });
  return median(times);
}

async function inTemporaryHome(measure) {
  const home = mkdtempSync(join(tmpdir(), 'panelog-bench-'));
  try {
    return await measure(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
