import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PaneStore } from '../../src/log/pane-store.ts';
import { Query } from '../../src/log/query.ts';
import { search } from '../../src/search/search.ts';
import { boundAgent } from '../support/bound-agent.ts';
import { recordedPane } from '../support/records.ts';
import { BASH, Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
let deep = '';

beforeAll(async () => {
  await box.pane('cat');
  deep = await box.pane(BASH, { options: { 'history-limit': 20_000, '@panelog-max-events': 10 } });
  await box.type(deep, "seq -f 'row %g.' 9000");
  await box.shows(deep, 'row 9000.');
  await box.start();
});
afterAll(() => box.close());

const find = (q, extra = {}) => box.get(`api/search?${new URLSearchParams({ q, ...extra })}`);
const found = async (q, extra) => (await find(q, extra)).hits.map(({ source, text }) => `${source}: ${text}`);

async function shellThatRan(...commands) {
  const pane = await box.pane();
  await box.whenRead(pane);
  for (const [index, command] of [...commands, 'echo end'].entries()) {
    await box.type(pane, command);
    await expect.poll(async () => (await box.texts(pane, 'command')).slice(index)).toEqual([command]);
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
  }
  return pane;
}

test('a line that log and scrollback both hold is one hit, and a real repeat is another', async () => {
  const pane = await shellThatRan('echo Marmot', 'echo Marmot', 'printf "error: mar%s\\n" mot');
  expect(await found('MARMOT')).toEqual([
    'log: error: marmot',
    'log: Marmot',
    'log: echo Marmot',
    'log: Marmot',
    'log: echo Marmot',
  ]);

  const [, hit] = (await find('marmot')).hits;
  expect(hit).toMatchObject({ pane_id: pane, match: [0, 6], before: ['echo Marmot'], kind: 'command' });
  expect((await box.events(pane)).map(({ id }) => id)).toContain(hit.event_id);
});

test('every line of deep scrollback is found once, with its context', async () => {
  expect((await find('row 4500.', { depth: 'log' })).hits).toEqual([]);
  const { hits, truncated } = await find('0.', { pane: deep, limit: 1000 });
  const rows = hits.map(({ text }) => Number(/\d+/.exec(text)));
  expect(rows.toSorted((a, b) => a - b)).toEqual(Array.from({ length: 900 }, (_, index) => 10 * (index + 1)));
  expect(truncated).toBe(false);

  const around = (row) => [-2, -1, 1, 2].map((step) => `row ${row + step}.`);
  const { hits: run } = await find('row 7', { pane: deep, limit: 1000 });
  for (const { text, before, after } of run.filter(({ source }) => source === 'scrollback')) {
    expect([...before, ...after]).toEqual(around(Number(/\d+/.exec(text))));
  }
});

test('a limit says that there is more', async () => {
  expect(await find('row', { limit: 3 })).toMatchObject({ hits: { length: 3 }, truncated: true });
});

test('a closed pane is still searched', async () => {
  const pane = await shellThatRan('echo ocelot | tr o O');
  await box.tmux('kill-pane', '-t', pane);
  await expect.poll(() => box.state(pane)).toMatchObject({ closed: true });
  expect(await found('ocelot')).toEqual(['log: OcelOt', 'log: echo ocelot | tr o O']);
});

test('a transcript gives what the log has dropped or cut short, also once its pane has closed', async () => {
  const { pane, tell } = await boundAgent(box);
  tell({ prompt: 'Find the quokka' }, { shell: 'ls', output: 'quokka.txt\na\nb\nc', exit: 0 });
  tell(...Array.from({ length: 12 }, (_, index) => ({ reply: `Step ${index}` })));
  tell({ reply: `One quokka\n${'.'.repeat(600)}\nTwo quokkas` });
  const expected = [
    'log: One quokka',
    'transcript: Two quokkas',
    'transcript: quokka.txt',
    'transcript: Find the quokka',
  ];
  await expect.poll(() => found('quokka')).toEqual(expected);

  await box.tmux('kill-pane', '-t', pane);
  await expect.poll(() => box.state(pane)).toMatchObject({ closed: true });
  expect(await found('quokka')).toEqual(expected);
});

test('a transcript that has been deleted does not spoil the search', async () => {
  const { pane, tell } = await boundAgent(box);
  tell({ prompt: 'Find the tapir' });
  await expect.poll(() => found('tapir')).toEqual(['log: Find the tapir']);
  await box.tmux('kill-pane', '-t', pane);
  await expect.poll(() => box.state(pane)).toMatchObject({ closed: true });

  rmSync(join(box.home, '.claude/projects'), { recursive: true });
  expect(await found('tapir')).toEqual(['log: Find the tapir']);
});

test('the command prints hits, and takes bad input for wrong usage', async () => {
  const [plain, json, blank] = await Promise.all([
    box.panelog(['search', '-C', 'row', '4500.']),
    box.panelog(['search', 'row 4500.', '--json']),
    box.panelog(['search', ' ']),
  ]);
  expect(plain.stdout).toMatch(/^%1 1:0 scrollback\n {2}row 4498\.\n.*\n {2}row 4500\.\n/);
  expect(JSON.parse(json.stdout)).toEqual(await find('row 4500.'));
  expect(blank).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('1 to 200 characters') });
});

test.each(['q=', 'q=a&limit=0', 'q=a&depth=all', 'q=a&pane=x'])('%s is refused', async (query) => {
  expect((await box.request(`api/search?${query}`)).status).toBe(400);
});

test('when tmux stalls, it gives what the logs have and says that there may be more', async () => {
  const server = Number(await box.tmux('display', '-p', '#{pid}'));
  process.kill(server, 'SIGSTOP');
  onTestFinished(() => void process.kill(server, 'SIGCONT'));
  expect(await find('row 9000.')).toMatchObject({ hits: [{ source: 'log' }], truncated: true });
});

test('a search that is cancelled reads no further', async () => {
  const store = new PaneStore();
  const cancel = new AbortController();
  let batches = 0;
  function* upFrom() {
    while (batches < 100) {
      if (++batches === 3) cancel.abort();
      yield [{ era: 0, address: 0, text: 'hay' }];
    }
  }
  const pane = { ...recordedPane(store), id: '%1', history: { linesUpFrom: upFrom } };
  const request = { query: new Query('needle'), panes: [pane], limit: 1, isDeep: true, signal: cancel.signal };

  await expect(search(request, { store, agents: { search: async () => [] } })).rejects.toThrow('aborted');
  expect(batches).toBe(3);
});
