import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { archivePath, bytesOnDisk } from '../../src/archive/files.ts';
import { parseFilter } from '../../src/archive/filter.ts';
import { findEvents } from '../../src/archive/find.ts';
import { LocalArchive } from '../../src/archive/local-archive.ts';
import { refOf } from '../../src/archive/refs.ts';
import { openForReading } from '../../src/archive/schema.ts';
import { orderOf } from '../../src/log/order.ts';
import { developerCommands } from './support/commands.ts';
import { ms, timed, times } from './support/numbers.ts';

const SMALL = Number(process.env.PANELOG_ARCHIVE_COMMANDS ?? 50_000);
const BATCH = 250;
const PANE_COMMANDS = 1000;
const MINUTE = 60_000;
const ROUNDS = 15;
/** Each is printed once, by one of the first commands. */
const RARE = ['ECONNREFUSED 10.4.7.21', 'migration 0042_add_invoices', '9f3c1e7ab25d', 'Ошибка доступа'];

/** The archive at two sizes, beside a text file of the same commands and output. */
export default async function measureArchive() {
  const folder = mkdtempSync(join(tmpdir(), 'panelog-bench-'));
  try {
    const [small, large] = [
      await filled(join(folder, 'small'), SMALL),
      await filled(join(folder, 'large'), 10 * SMALL),
    ];
    return [...(await sizeAndSearch(small)), ...(await sizeAndSearch(large)), await paging(small, large)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function filled(folder, count) {
  const [path, textFile] = [archivePath(folder), `${folder}.txt`];
  const archive = new LocalArchive(path);
  const commands = developerCommands();
  const now = Date.now();
  for (let start = 0; start < count; start += BATCH) {
    const pane = Math.floor(start / PANE_COMMANDS);
    const logId = `log-${pane}`;
    const events = Array.from({ length: BATCH }, (_, offset) => {
      const index = start + offset;
      const { text, body: usual, exitCode, durationMs } = commands.next().value;
      const body = index < RARE.length ? `${usual}\n${RARE[index]}` : usual;
      const lines = body.split('\n');
      const order = orderOf({ era: 0, address: 2 ** 44 + 900 * index });
      const meta = {
        lines: lines.length,
        preview: lines.slice(-2).join('\n').slice(0, 140),
        exit_code: exitCode,
        duration_ms: durationMs,
      };
      const place = {
        id: order,
        order,
        seq: index,
        ts: now - (count - index) * MINUTE,
        cwd: `/home/dev/project-${pane % 10}/src`,
      };
      const event = {
        ...place,
        kind: index % 50 ? 'command' : 'tool',
        text,
        body,
        meta,
        source: 'screen',
        historical: false,
      };
      const origin = { session: 'work', window_index: 1, window_name: 'bash' };
      return { event: { ...event, ref: refOf(logId, event) }, origin, cwd: '', at: event.ts };
    });
    await archive.write([{ logId, server: '1-1', paneId: `%${pane}`, savedAt: now, events, removed: [] }]);
    appendFileSync(textFile, events.map(({ event }) => `$ ${event.text}\n${event.body}\n`).join(''));
    await nextTurn();
  }
  return { count, path, textFile };
}

async function sizeAndSearch({ count, path, textFile }) {
  const name = `${count.toLocaleString('en')} commands`;
  const [disk, text] = [bytesOnDisk(path), statSync(textFile).size];
  const grep = (q, file) =>
    fastest(() => spawnSync('grep', ['-Fi', q, file], { env: { ...process.env, LC_ALL: 'C.UTF-8' } }));
  const searches = [];
  for (const q of RARE) {
    if ((await page(path, { q })).events.length !== 1) throw new Error(`"${q}" was not found once.`);
    const [ours, theirs] = [
      await fastest(() => page(path, { q })),
      (await grep(q, textFile)) - (await grep(q, '/dev/null')),
    ];
    searches.push({ q, ours, theirs, lead: theirs / ours });
  }
  const [worst] = searches.sort((left, right) => left.lead - right.lead);
  return [
    {
      measure: `Disk, ${name}`,
      target: 'at most 1.2× the text',
      result: `${(disk / 1e6).toFixed(0)} MB, ${times(disk / text)}`,
      met: disk / text <= 1.2,
    },
    {
      measure: `Finding a rare string, ${name}`,
      target: 'at least 4× faster than `grep -Fi`',
      result: `${ms(worst.ours)}, ${times(worst.lead)} below ${ms(worst.theirs)}, for the slowest ("${worst.q}")`,
      met: worst.lead >= 4,
    },
  ];
}

/** Each page is full at both sizes, or empty at both: one with more events takes longer for that alone. */
async function paging(small, large) {
  const filters = [
    ...[
      {},
      { failed: true },
      { kind: 'tool' },
      { kind: 'command' },
      { cwd: '/home/dev/project-3' },
      { cwd: '/nowhere' },
    ],
    ...[{ pane: { id: '%0' } }, { since: '2d' }, { until: '2d' }, { kind: 'gap' }],
    ...[
      { q: 'modified' },
      { q: 'ts' },
      { q: 'TypeError', until: '2d' },
      { q: 'TypeError', cwd: '/home/dev/project-3', failed: true },
    ],
  ];
  const pages = [];
  for (const filter of filters) {
    const [before, after] = [
      await fastest(() => page(small.path, filter)),
      await fastest(() => page(large.path, filter)),
    ];
    pages.push({ filter, before, after, growth: after / before });
  }
  const [worst] = pages.sort((left, right) => right.growth - left.growth);
  return {
    measure: `The newest page of ${filters.length} filters, at ten times the size`,
    target: 'at most 2× as long',
    result: `${times(worst.growth)} at worst: ${ms(worst.after)} for ${JSON.stringify(worst.filter)}`,
    met: worst.growth <= 2,
  };
}

/** On a new connection, as `panelog history` asks. */
async function page(path, { pane, ...query }) {
  const database = openForReading(path);
  const found = await findEvents(database, { ...parseFilter(query), pane });
  database.close();
  return found;
}

async function fastest(work) {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await nextTurn().then(() => timed(work)));
  return Math.min(...samples);
}
