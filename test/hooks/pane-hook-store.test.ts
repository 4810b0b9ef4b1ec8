import { expect, test } from 'vitest';
import { PaneFiles } from '../../src/hooks/pane-files.ts';
import { PaneHookStore } from '../../src/hooks/pane-hook-store.ts';
import { sandbox } from '../support/sandbox.ts';

const newFiles = () => new PaneFiles(sandbox().folder, { pid: 1, startTime: 1 });
const call = (type, id, fields = {}) => ({ ts: 1, type, agent: 'claude', session: { id }, ancestors: [], ...fields });

test('the record outlasts the daemon, and calls from other runs of an agent are set aside', async () => {
  const files = newFiles();
  const start = call('session_start', 'own', { pid: 10 });
  const nested = call('session_start', 'guest', { pid: 12, ancestors: [11, 10] });
  const subcommand = call('session_end', 'other', { pid: 13 });
  const store = new PaneHookStore(files, '%0');
  expect(await store.load()).toBe('missing');
  expect(await store.follow([start, nested, subcommand])).toEqual([start]);

  const restarted = new PaneHookStore(files, '%0');
  expect(await restarted.load()).toBe('ok');
  expect(restarted.record).toMatchObject({ id: 'own', ended: false });
});

test('copies of one event share an id, and a later repeat has its own', () => {
  const store = new PaneHookStore(newFiles(), '%0');
  const ids = [
    { id: 'first', ts: 50, digest: 'a' },
    { id: 'other', ts: 60, digest: 'b' },
    { id: 'copy', ts: 20, digest: 'a' },
    { id: 'repeat', ts: 6000, digest: 'a' },
  ].map((event) => store.eventId(event));
  expect(ids).toEqual(['first', 'other', 'first', 'repeat']);
});
