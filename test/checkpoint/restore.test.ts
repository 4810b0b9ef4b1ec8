import { expect, test } from 'vitest';
import { mergeSaved } from '../../src/checkpoint/restore.ts';
import { orderOf } from '../../src/log/order.ts';

const LOG_ID = '0123456789ab';

function commands(from, to) {
  return Array.from({ length: to - from + 1 }, (_, index) => {
    const seq = from + index;
    const order = orderOf({ era: 0, address: seq });
    return { id: order, order, seq, ts: seq, kind: 'command', text: `${seq}`, ref: `ref${seq}` };
  });
}

function checkpointOf(from, to) {
  const log = { log_id: LOG_ID, events_seq: to, seen_seq: 0, events: commands(from, to), has_earlier: from > 1 };
  const place = { address: to, bookmark: { row: 0, length: 0, hash: '' }, eras: [] };
  return { pid: 1, fingerprint: '', log, is_private: false, state_since: 0, last_activity_at: 0, ...place };
}

function archivedOf(to) {
  const { log, ...checkpoint } = checkpointOf(1, to);
  const location = { session: '', window_index: 0, window_name: '', cwd: '' };
  const state = { v: 1, checkpoint: { ...checkpoint, log: { ...log, events: [] } }, location, tool: 'shell' };
  return { logId: LOG_ID, savedAt: 0, state: JSON.stringify(state), events: log.events };
}

test.each([
  ['the archive is ahead', checkpointOf(2, 3), archivedOf(5), '1 2 3 4 5', ''],
  ['there is no checkpoint', null, archivedOf(2), '1 2', ''],
  ['a fault has left the archive behind', checkpointOf(2, 5), archivedOf(3), '1 2 3 4 5', '4 5'],
  ['the checkpoint does not reach back to the fault', checkpointOf(5, 6), archivedOf(2), '1 2 gap 5 6', 'gap 5 6'],
  ['the archive never worked', checkpointOf(5, 6), null, 'gap 5 6', 'gap 5 6'],
])('a restart has each event once when %s', (_, checkpoint, archived, logged, toArchive) => {
  const { log, unarchived, address } = mergeSaved(checkpoint, archived);
  const names = (events) => events.map(({ kind, text }) => (kind === 'gap' ? kind : text)).join(' ');
  expect([names(log.events), names(unarchived), address]).toEqual([logged, toArchive, Number(logged.at(-1))]);
});
