import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { archivePath } from '../../src/archive/files.ts';
import { parseFilter } from '../../src/archive/filter.ts';
import { LocalArchive } from '../../src/archive/local-archive.ts';
import { refOf } from '../../src/archive/refs.ts';
import { orderOf } from '../../src/log/order.ts';
import { processBirth } from '../../src/process/vitals.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { until } from './sandbox.ts';

export const SERVER = '100-1700000000';

/** An archive in a folder that goes with the test. */
export function temporaryArchive() {
  const folder = mkdtempSync(join(tmpdir(), 'panelog-archive-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return archiveIn(folder);
}

/** The archive of a state folder, with short ways to fill it and to ask it. */
export function archiveIn(stateFolder) {
  const path = archivePath(stateFolder);
  const setAside = [];
  const archive = new LocalArchive(path, (aside) => setAside.push(aside));
  let count = 0;

  /** Each is an event's fields, with `body`, and a change's, such as `parent`. Gives their refs. */
  async function add(events, { paneId = '%1', server = SERVER, logId = `log-${server}-${paneId}` } = {}) {
    const changes = events.map(({ parent, output, earliest, origin, at, ...fields }) => {
      const order = fields.id ?? orderOf({ era: 0, address: ++count });
      const usual = { id: order, order, seq: count, ts: Date.now(), kind: 'command', source: 'screen', cwd: '/work' };
      const event = { ...usual, historical: false, ...fields };
      const where = { origin: { session: 'work', window_index: 1, window_name: 'api', ...origin }, cwd: '/work' };
      const when = { at: at ?? event.ts ?? Date.now(), earliest };
      return {
        event: { ...event, ref: refOf(logId, event) },
        parent,
        output,
        isGrowing: event.meta?.running,
        ...where,
        ...when,
      };
    });
    await archive.write([{ logId, server, paneId, savedAt: Date.now(), events: changes, removed: [] }]);
    return changes.map(({ event }) => event.ref);
  }

  const find = ({ pane, ...query } = {}) => archive.ask('find', { ...parseFilter(query), pane });
  const texts = async (query) => (await find(query)).events.map(({ text }) => text);
  const bodyOf = async (ref) => (await archive.ask('open', ref)).body;
  const bytes = () => Buffer.concat(readdirSync(dirname(path)).map((name) => readFileSync(join(dirname(path), name))));
  return { stateFolder, path, archive, setAside, add, find, texts, bodyOf, bytes };
}

/** What `panelog history` gives in a sandbox. */
export async function archived(box, ...args) {
  const { stdout, stderr, failed } = await box.panelog(['history', '--json', ...args]);
  if (failed) throw new Error(stderr);
  return JSON.parse(stdout).events;
}

export async function killDaemon(box) {
  const { pid } = readDaemonAddress(box.socket, box.env);
  process.kill(pid, 'SIGKILL');
  await until(() => expect(processBirth(pid)).toBeNull());
}
