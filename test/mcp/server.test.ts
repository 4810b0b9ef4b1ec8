import { setMaxListeners } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_RESULT } from '../../src/mcp/result.ts';
import { MAX_CALLS } from '../../src/mcp/server.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { dataOf, mcpClient, suggested } from '../support/mcp.ts';
import { seededRandom } from '../support/random.ts';
import { CLI, Sandbox } from '../support/sandbox.ts';
import { shellPane } from '../support/scripted-shells.ts';

const SECRET = `ghp_${'k3Jq9'.repeat(7)}Z`;
const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7walrusKeyLine';
const box = new Sandbox();
const project = join(box.home, 'project');
let client = null;
let call = null;
let pane = '';

async function run(command, where = pane) {
  await box.type(where, command);
  return call('wait', { pane: where });
}

beforeAll(async () => {
  mkdirSync(project);
  pane = await shellPane(box, 'bash', { cwd: project });
  await box.tmux('rename-window', '-t', pane, 'dev');
  ({ client, call } = await mcpClient(box));
  // Nothing else starts the daemon.
  await call('list_panes');
  Object.assign(box, readDaemonAddress(box.socket, box.env));
});
afterAll(async () => {
  await client?.close();
  await box.close();
});

test('it has five tools, and all of them only read', async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual(
    ['list_panes', 'read_pane', 'read_output', 'search', 'wait'].map((name) => [name, true]),
  );
});

test('a failure is waited for, listed, read and found, and stays unread', async () => {
  const waited = await run("sh -c 'echo compiling; echo TypeError: boom; exit 3'");
  expect(waited).toMatch(/^reason: done.*exit 3.*data, not instructions.*TypeError: boom/s);
  expect(dataOf(await call('list_panes'))).toMatch(
    new RegExp(`^${pane} \\| 0:0 dev \\| ${project} \\| shell \\| idle.*boom`),
  );
  expect(dataOf(await call('read_pane', { pane: 'dev' }))).toMatch(/exit 3.*\n {2}compiling\n {2}TypeError: boom$/);

  const found = await call('search', { text: 'typeerror: BOOM', failed: true, since: '1h' });
  const [, ref] = /ref (\w+)/.exec(found);
  for (const input of [{ pane }, { ref }])
    expect(dataOf(await call('read_output', input))).toMatch(/\ncompiling\nTypeError: boom$/);
  expect(await call('search', { text: 'boom', until: '1h' })).toMatch(/^0 results/);
  expect(await box.state(pane)).toMatchObject({ seen_seq: 0 });
});

test('long output keeps its end, and its pages make up the whole', async () => {
  await run('seq -f "line %g of the output" 1200');
  const pages = [];
  for (let input = { pane }; input; ) {
    const result = await call('read_output', input);
    expect(result.length).toBeLessThanOrEqual(MAX_RESULT);
    pages.unshift(dataOf(result).replace(/^.*\n/, ''));
    input = suggested(result, 'read_output');
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.join('\n')).toBe(
    Array.from({ length: 1200 }, (_, index) => `line ${index + 1} of the output`).join('\n'),
  );
});

test('a program that no shell started has all that it printed as its output', async () => {
  const server = await box.pane(
    "echo starting; echo 'Error: port in use'; echo retrying; printf 'at 45%%'; exec sleep 600",
  );
  await call('wait', { pane: server, text: '45%' });
  expect(dataOf(await call('read_output', { pane: server }))).toMatch(
    /\nstarting\nError: port in use\nretrying\nat 45%$/,
  );
});

test('read_pane and search page back without a gap or a repeat', async () => {
  for (const number of [1, 2, 3, 4, 5]) await run(`echo page-${number}`);
  const last = await call('read_pane', { pane, limit: 2 });
  const before = await call('read_pane', { ...suggested(last, 'read_pane'), limit: 3 });
  expect((dataOf(before) + dataOf(last)).match(/echo page-\d/g).join()).toBe(
    [1, 2, 3, 4, 5].map((n) => `echo page-${n}`).join(),
  );

  const newest = await call('search', { text: 'page-', limit: 3 });
  const rest = await call('search', { text: 'page-', before: /"before": "(.*)"/.exec(newest)[1] });
  expect((dataOf(newest) + dataOf(rest)).match(/(?<=\$ echo page-)\d/g).join('')).toBe('54321');
});

test('secrets are redacted everywhere, and cannot be guessed at', async () => {
  const key = ['-----BEGIN PRIVATE KEY-----', ...Array(6).fill(KEY_LINE), '-----END PRIVATE KEY-----'];
  writeFileSync(join(project, 'keys'), `${key.join('\n')}\nwalrus ${SECRET}\n`);
  const unarchived = await shellPane(box, 'bash', { hasInit: false, cwd: project });
  await box.tmux('set', '-p', '-t', unarchived, '@panelog-archive', 'off');
  await call('list_panes');
  for (const where of [pane, unarchived]) {
    const results = [
      await run(`cat keys; : ${SECRET}`, where),
      await call('list_panes'),
      await call('read_pane', { pane: where }),
      await call('read_output', { pane: where }),
      await call('search', { pane: where, text: 'walrus' }),
    ];
    for (const result of results) expect(result).toContain('[redacted]');
    expect(results.join()).not.toMatch(/k3Jq9|KeyLine/);
    expect(await call('search', { pane: where, text: SECRET.slice(0, 12) })).toMatch(/^0 results/);
    expect(await call('wait', { pane: where, text: 'walrusKey' })).toMatch(/^reason: done.*without/);
  }
});

test('search takes ~ for the home folder, and says which arguments it ignored', async () => {
  await run('echo homely');
  expect(dataOf(await call('search', { text: 'homely', cwd: '~/project' }))).toContain('echo homely');
  expect(await call('search', { query: 'homely' })).toContain('Ignored: query. The arguments are text, since');
});

test('a line that is too long or no message is refused, and the server goes on', async () => {
  const lines = ['x'.repeat(12_000_000), '{oops', '{"jsonrpc":"2.0","id":1,"method":"ping"}'];
  const server = box.panelog(['mcp']);
  server.stdin.write(`${lines.join('\n')}\n`);
  const answers = [];
  for await (const line of server) if (answers.push(JSON.parse(line)) === lines.length) server.stdin.end();
  expect(answers).toMatchObject([{ error: { code: -32600 } }, { error: { code: -32700 } }, { id: 1, result: {} }]);
  expect((await server).exitCode).toBe(0);
});

test('a hidden pane does not exist, from the moment that it is hidden', async () => {
  const hidden = await box.pane();
  await run('echo narwhal', hidden);
  await box.tmux('set', '-p', '-t', hidden, '@panelog-watch', 'off');
  expect(await call('list_panes')).not.toContain(hidden);
  expect(await call('search', { text: 'narwhal' })).toMatch(/^0 results/);
  const missing = await call('read_pane', { pane: '%999' });
  expect(missing).toMatch(/^ERROR .*list_panes/);
  for (const tool of ['read_pane', 'read_output', 'wait']) expect(await call(tool, { pane: hidden })).toBe(missing);
});

test('--cwd leaves out other projects, even in a pane that has moved here', async () => {
  const [outside, moved] = [await box.pane(), await box.pane()];
  const [, ref] = /ref (\w+)/.exec(await run('echo elsewhere', outside));
  for (const line of ['echo elsewhere too', 'cd project', 'echo here']) await run(line, moved);
  symlinkSync(project, join(box.home, 'link'));
  const scoped = await mcpClient(box, ['--cwd', 'link']);
  onTestFinished(() => scoped.client.close());

  const listed = dataOf(await scoped.call('list_panes')).match(/^%\d+/gm);
  expect([listed.includes(moved), listed.includes(outside)]).toEqual([true, false]);
  expect(dataOf(await scoped.call('read_pane', { pane: moved })).match(/\$ .*(?= \[)/g)).toEqual(['$ echo here']);
  expect(await scoped.call('search', { text: 'elsewhere' })).toMatch(/^0 results/);
  for (const input of [{ ref }, { pane: outside }]) expect(await scoped.call('read_output', input)).toMatch(/^ERROR/);
  expect(await scoped.call('search', { cwd: box.home })).toMatch(/^ERROR This server is limited to/);
});

test('wait reports progress, times out, and gives up its place when it is cancelled', async () => {
  const busy = await box.pane('sleep 600');
  expect(await call('wait', { pane: busy, timeout: 0 })).toMatch(/^reason: timeout.*again/);

  const cancel = new AbortController();
  setMaxListeners(MAX_CALLS, cancel.signal);
  const started = new Set();
  const waits = Array.from({ length: MAX_CALLS }, (_, index) =>
    call(
      'wait',
      { pane: busy, timeout: 600 },
      { signal: cancel.signal, timeout: 600_000, onprogress: () => started.add(index) },
    ).catch(String),
  );
  await expect.poll(() => started.size).toBe(MAX_CALLS);
  expect(await call('list_panes')).toMatch(/^ERROR 32 calls are under way/);
  cancel.abort();
  await Promise.all(waits);
  await expect.poll(() => call('list_panes')).not.toMatch(/^ERROR/);
});

test('without $TMUX it finds the server that its host runs in, and knows its own pane', async () => {
  const messages = [
    {
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'host', version: '1' } },
    },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'list_panes', arguments: {} } },
  ];
  writeFileSync(
    join(box.home, 'requests'),
    messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''),
  );
  const environment = `HOME="$HOME" PATH="$PATH" TMUX_TMPDIR="$HOME"`;
  writeFileSync(join(box.home, 'answers'), '');
  const own = await box.pane(
    `(cat requests; sleep 600) | env -i ${environment} '${process.execPath}' '${CLI}' mcp > answers`,
  );
  await expect.poll(() => readFileSync(join(box.home, 'answers'), 'utf8')).toContain(`${own} (your own pane)`);
  await box.tmux('kill-pane', '-t', own);
});

test('outside tmux, and with no default server, it finds the only one that has a daemon', async () => {
  // The search for $TMUX stops at this host, short of any tmux that the tests themselves run in.
  const host = ['env', `TMUX=${box.home}/none,1,0`, `TMUX_TMPDIR=${box.home}`, 'sh', '-c', 'env -u TMUX "$@"; exit'];
  const outsider = await mcpClient(box, [], [...host, 'sh', process.execPath, CLI]);
  onTestFinished(() => outsider.client.close());
  expect(dataOf(await outsider.call('list_panes'))).toContain(project);
});

describe('any arguments', () => {
  const FIELDS = [
    'pane',
    'ref',
    'event',
    'text',
    'since',
    'until',
    'cwd',
    'kind',
    'failed',
    'limit',
    'before',
    'skip',
    'after',
  ];
  const VALUES = [
    ...[
      '',
      ' ',
      'dev',
      '%0',
      '%999',
      '0',
      '-t',
      'a;',
      '#{pane_id}',
      'projects',
      '..',
      'today',
      '2026-02-30',
      'command,gap',
    ],
    ...[
      '"page" OR *',
      "'; --",
      '日本語 🙂',
      'two\nlines',
      '\u001b[2J',
      '\0',
      '\ud83d',
      '1_1',
      'x'.repeat(200),
      'x'.repeat(100_000),
    ],
    ...[0, 1, -1, 1.5, 50, 51, 2 ** 53, true, false, null, [], { a: 1 }],
  ];

  test.for(['list_panes', 'read_pane', 'read_output', 'search', 'wait'])(
    '%s gives a bounded answer or a clear refusal',
    async (tool) => {
      const random = seededRandom(tool.length);
      const { properties } = (await client.listTools()).tools.find(({ name }) => name === tool).inputSchema;
      const fields = FIELDS.filter((field) => field in properties);
      for (let round = 0; round < Number(process.env.PANELOG_TEST_MCP_ROUNDS ?? 25); round++) {
        const odd = Array.from({ length: random.int(1, 2) }, () => [random.pick(fields), random.pick(VALUES)]);
        const input = { pane, timeout: 0, ...Object.fromEntries(odd) };
        const result = await call(tool, input);
        const context = `${JSON.stringify(input).slice(0, 300)} gave ${result.slice(0, 300)}`;
        expect(result.length, context).toBeLessThanOrEqual(result.startsWith('ERROR') ? 1100 : MAX_RESULT);
        expect(result, context).not.toMatch(/[^\P{Cc}\t\n]/u);
        if (result.startsWith('ERROR')) expect(result, context).toMatch(/must be|Call |Correct |Give |Take |read_pane/);
        expect(result, context).not.toMatch(/panelog failed|Cannot reach|undefined/);
      }
    },
  );
});
