import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError } from '../../src/client/http.ts';
import { Search } from '../../src/client/search.ts';
import { findMatch, soughtOf } from '../../src/client/target.ts';
import { Query } from '../../src/log/query.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const settle = () => vi.advanceTimersByTimeAsync(1000);
const found = (...panes) => ({ hits: panes.map((pane_id) => ({ pane_id })), truncated: false });

/** A search that has found something in two panes, and whose daemon then goes away. */
async function offline() {
  const api = { search: vi.fn().mockResolvedValue(found('%1', '%2')) };
  const onForget = vi.fn();
  const search = new Search({ api, onForget });
  await Promise.all([search.find('walrus'), settle()]);
  api.search.mockRejectedValue(new ApiError(0, 'unreachable', 'Cannot reach panelog.'));
  return { search, forget: onForget.mock.calls[0][0] };
}

test('a search that fails, or is stopped, does not pass off the last one’s hits as its own', async () => {
  const [{ search: failed }, { search: stopped }] = [await offline(), await offline()];
  void failed.find('heron');
  void stopped.find('heron');
  stopped.cancel();
  await settle();
  expect([failed.hits, failed.error, stopped.hits]).toEqual([[], 'Cannot reach panelog.', []]);
});

test('the hits of a forgotten pane go at once, without asking the daemon', async () => {
  const { search, forget } = await offline();
  forget('%1');
  expect(search.hits).toEqual([{ pane_id: '%2' }]);
});

test('a hit is found again in its event, among others of the same word, on a line of any length', () => {
  const lines = ['one Needle', '  two needle here', `${'x '.repeat(400)}needle ${'y '.repeat(400)}`, 'needle'];
  const text = lines.join('\n');
  for (const index of lines.keys()) {
    const [start] = findMatch(text, soughtOf(new Query('needle').passageAt(lines, index)));
    expect(text.slice(0, start).split('\n')).toHaveLength(index + 1);
  }
});
