/** Uses each command, flag, option and route of the first release, and notes what comes back. */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { boundAgent } from '../support/bound-agent.ts';
import { paneEnv, promptPayload, statePath } from '../support/hook.ts';
import { closedPort } from '../support/ports.ts';
import { startPushService } from '../support/push-service.ts';
import { panePath, until } from '../support/sandbox.ts';
import { SHORTEN, TRANSCRIPT } from './transcript.ts';
import { fieldsOf, Visit } from './visit.ts';

const OTHER_LOOPBACK = process.platform === 'linux' ? '127.0.0.2' : '::1';

/** Gives a list of facts for each thing that it tried. A later release may add facts, and may drop none. */
export async function tour(box) {
  const visit = new Visit(box);
  await noteHelp(visit);
  const scene = await setScene(box);
  for (const part of [readRoutes, readCommands, editTranscripts, act, tryOptions, end]) await part(visit, scene);
  return visit.facts;
}

async function noteHelp(visit) {
  const help = async (...args) => (await visit.box.panelog([...args, '--help'])).stdout;
  for (const [, name] of (await help()).matchAll(/^ {2}([a-z-]+) {2,}\S/gm)) {
    const flags = [...(await help(name)).matchAll(/^ {2}(-[\w-]+)(?:, (--[\w-]+))?( [A-Z])?/gm)];
    const facts = flags.flatMap(([, first, second, value]) =>
      [`${first}${value ? ' VALUE' : ''}`, second ?? []].flat(),
    );
    visit.note(`flags of ${name}`, facts);
  }
}

/** A shell with the integration, a program that asks, a REPL, and an agent that is bound to its transcript. */
async function setScene(box) {
  const bin = join(box.folder, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'claude'), '#!/bin/sh\necho "claude with $# arguments"\n', { mode: 0o755 });
  box.env.PATH = `${bin}:${box.env.PATH}`;

  const shell = await box.pane();
  const asking = await box.pane();
  await box.type(shell, 'seq 100');
  await box.shows(shell, /^100$/m);
  await box.start();
  const shows = (pane, state) => until(async () => expect(await box.state(pane)).toMatchObject(state));
  const has = (pane, event) =>
    until(async () => expect(await box.events(pane)).toContainEqual(expect.objectContaining(event)));

  await box.whenRead(shell);
  const init = await box.panelog(['shell-init', 'bash'], { env: await paneEnv(box, shell) });
  writeFileSync(join(box.home, 'init'), init.stdout);
  await box.type(shell, '. ./init');
  await has(shell, { text: '. ./init' });
  await box.type(shell, 'ls nosuch');
  await has(shell, { meta: expect.objectContaining({ exit_code: 2 }) });

  await box.whenRead(asking);
  await box.type(asking, "read -p 'Go on? [y/n] '; cat");
  await shows(asking, { activity: 'waiting' });
  const repl = await box.pane('python3 -q');
  await box.shows(repl, '>>>');
  await box.type(repl, '6 * 7');
  await box.shows(repl, /42\n>>>/);

  const agent = await boundAgent(box);
  agent.tell({ prompt: 'Make tea' }, { edit: 'tea.txt', before: 'cold', after: 'hot' }, { reply: 'It is ready.' });
  await has(agent.pane, { kind: 'reply' });
  await until(async () => expect(await box.get(`${panePath(agent.pane)}/prompts`)).toHaveLength(1));
  const { conversation } = await box.state(agent.pane);
  return { SHELL: shell, ASKING: asking, REPL: repl, AGENT: agent.pane, ID: conversation, DIR: box.home };
}

async function readRoutes(visit, scene) {
  const get = (path, values) => visit.route(`GET /api/${path}`, { ...scene, ...values });
  await visit.route('POST /api/pair', {}, { token: visit.box.token });
  const { cursor: CURSOR } = await get('state');
  for (const path of ['health', 'digest', 'push', 'search?q=nosuch&pane=SHELL&limit=5&depth=log', 'search?q=57'])
    await get(path);
  for (const path of ['consent', 'conversations', 'transcript']) await get(`panes/AGENT/${path}`);
  const [prompt] = await get('panes/AGENT/prompts');
  await get('panes/AGENT/prompts/PROMPT', { PROMPT: prompt.id });

  for (const pane of ['SHELL', 'ASKING', 'AGENT']) {
    const { events } = await get(`panes/${pane}/events`);
    for (const { id } of events) await get(`panes/${pane}/events/EVENT`, { EVENT: id });
  }
  const { log_id: LOG, events_seq: seq } = await get('panes/SHELL/events');
  await get('panes/SHELL/events?after=1&log_id=LOG', { LOG });
  const { earlier: BEFORE } = await get('panes/SHELL/scrollback?lines=5');
  await get('panes/SHELL/scrollback?before=BEFORE', { BEFORE });
  await until(async () => expect(await visit.box.get(`${panePath(scene.SHELL)}/snapshots`)).not.toEqual([]));
  await get('panes/SHELL/snapshots');
  await get('panes/SHELL/snapshots/live');
  await visit.route('POST /api/panes/SHELL/summary', scene, { after: 0 });
  await visit.route('POST /api/panes/SHELL/seen', scene, { seq, log_id: LOG });
  await get('poll?cursor=CURSOR&pane=none', { CURSOR });
  for (const method of ['GET', 'POST']) await noteStream(visit, method, CURSOR);

  for (const refused of ['panes/999/events', 'panes/SHELL/events?after=1&log_id=other', 'search?q=a&limit=5000'])
    await get(refused);
  await pageBack(visit);
}

async function noteStream(visit, method, cursor) {
  const response = await visit.box.request(`api/stream?pane=none&cursor=${encodeURIComponent(cursor)}`, { method });
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/^event: status\n(?:.+\n)*\n/m.test(text)) break;
  }
  const messages = [...text.matchAll(/^event: (\w+)\n(?:id: .*\n)?data: (.*)/gm)];
  visit.note(
    `${method} /api/stream`,
    messages.flatMap(([, type, data]) => fieldsOf(JSON.parse(data), type)),
  );
}

/** A log that is too small for its pane has earlier pages. */
async function pageBack(visit) {
  const { box } = visit;
  await box.tmux('set', '-g', '@panelog-max-events', '2');
  const LONG = await box.pane();
  const { earlier: CURSOR } = await until(async () => {
    await box.type(LONG, 'echo again');
    const { events, earlier } = await box.get(`${panePath(LONG)}/events`);
    expect([events.length, earlier]).toEqual([2, expect.any(String)]);
    return { earlier };
  });
  visit.note('@panelog-max-events', ['has its effect']);
  await visit.route('GET /api/panes/LONG/earlier?before=CURSOR&limit=1000', { LONG, CURSOR });
  await box.tmux('set', '-gu', '@panelog-max-events');
}

async function readCommands(visit, scene) {
  const withJson = [
    ...['status', 'log SHELL', 'digest', 'digest AGENT --summarize', 'prompts AGENT', 'conversations DIR --also /old'],
    ...['search nosuch --pane SHELL --limit 5 -C', 'conversations DIR --exec env --start true', 'doctor'],
  ];
  const others = [
    ...['token', 'pair', 'start', 'serve', 'digest ASKING --mark-read', 'resume claude ID --print --dir DIR'],
    ...['bash', 'zsh', 'fish'].map((shell) => `shell-init ${shell}`),
    ...['', ' claude', ' gemini', ' qwen', ' kimi'].map((agent) => `hook settings${agent}`),
    ...['claude --resume ID', 'log %999', 'log --nosuch', 'nosuch', '--version'],
  ];
  await visit.command('plugin');
  for (const line of [...withJson.flatMap((line) => [line, `${line} --json`]), ...others])
    await visit.command(line, scene);
  const [{ id: PROMPT }] = await visit.command('prompts AGENT --json', scene);
  await visit.command('prompts AGENT --id PROMPT --json', { ...scene, PROMPT });
  const env = await paneEnv(visit.box, scene.SHELL);
  await visit.command('hook --agent claude', {}, { env, input: promptPayload('Hello') });
}

async function editTranscripts(visit) {
  const FILE = join(visit.box.home, 'conversation.jsonl');
  writeFileSync(FILE, TRANSCRIPT);
  const actions = [
    ...['analyze FILE', `clean FILE ${SHORTEN.join(' ')}`, 'undo FILE', 'delete FILE 5-6'],
    'clean FILE --live --aggressive --idle 0 --dry-run',
  ];
  for (const action of actions) await visit.command(`transcript ${action} --json`, { FILE });
  writeFileSync(FILE, `${TRANSCRIPT}{"type":"user","mess\n`);
  for (const action of ['diagnose', 'repair']) await visit.command(`transcript ${action} FILE --json`, { FILE });
  await visit.command('transcript analyze nosuch.jsonl --json');
}

async function act(visit, scene) {
  const { box } = visit;
  const post = (path, body, remark = '') => visit.route(`POST /api/${path}${remark && ` (${remark})`}`, scene, body);
  await post('panes/ASKING/send', { text: 'y' }, 'no consent');
  await visit.command('probe REPL --force --json', scene);
  await visit.command('send SHELL --text true --no-enter --force --json', scene);

  await box.tmux('set', '-g', '@panelog-allow-input', 'on', ';', 'set', '-g', '@panelog-allow-probe', 'on');
  const { question } = await box.state(scene.ASKING);
  await post('panes/ASKING/send', { question: 'another', option: 0 }, 'another question');
  await visit.command('send ASKING --question QUESTION --option 0 --json', { ...scene, QUESTION: question.id });
  await post('panes/ASKING/send', { text: 'tea', enter: true, request_id: 'first' }, 'text');
  await post('panes/ASKING/send', { keys: ['Space', 'Enter'] }, 'keys');
  await post('panes/ASKING/send', { keys: ['F13'] }, 'no such key');
  await visit.command('send SHELL --keys Enter', scene);
  await post('panes/REPL/probe');
  await post('panes/AGENT/resume', { agent: 'claude', id: scene.ID });

  const service = await startPushService();
  await post('push/subscribe', service.subscription('/phone'));
  await post('push/unsubscribe', { endpoint: service.subscription('/phone').endpoint });
  service.close();
}

async function tryOptions(visit, scene) {
  const { box } = visit;
  const printed = async (...args) => (await box.panelog(args)).stdout;
  const keys = async () => {
    await box.panelog(['plugin']);
    return box.tmux('list-keys', '-T', 'prefix');
  };
  const isListed = async (pane) => (await box.state(pane)) !== undefined;
  const restarted = () => box.start().then(() => new URL(box.url));
  const node = join(box.folder, 'node');
  symlinkSync(process.execPath, node);
  const port = String(await closedPort());
  const effects = [
    ['url', 'https://box.example', async () => (await printed('pair')).includes('https://box.example/#token=')],
    ['summarizer', 'echo Tea', async () => (await box.get('api/digest')).summarizer],
    ['status-line', 'on', async () => (await box.tmux('show', '-gq', '@panelog-status')) !== ''],
    ['wake', 'off', async () => (await healthOfNewPane(box)).woken === false],
    ['allow-input', 'off', async () => !(await box.get(`${panePath(scene.SHELL)}/consent`)).input],
    ['allow-probe', 'off', async () => !(await box.get(`${panePath(scene.SHELL)}/consent`)).probe],
    ['key', 'F5', async () => / F5 .*scripts\/popup/.test(await keys())],
    ['overview-key', 'F6', async () => / F6 .*--overview/.test(await keys())],
    ['keep-closed', '0', async () => !(await isListed(scene.REPL))],
    ['node', node, async () => (await keys()).includes(node)],
    ['record-prompts', 'off', () => !JSON.parse(readFileSync(statePath(box, 'hook-mutes.json'))).record_prompts],
    ['port', port, async () => (await restarted()).port === port],
    ['host', OTHER_LOOPBACK, async () => (await restarted()).hostname.includes(OTHER_LOOPBACK)],
  ];
  await box.tmux('kill-pane', '-t', scene.REPL);
  for (const [name, value, hasEffect] of effects) {
    await box.tmux('set', '-g', `@panelog-${name}`, value);
    await until(async () => expect(await hasEffect(), name).toBe(true));
    visit.note(`@panelog-${name}`, ['has its effect']);
  }
  await box.tmux('set', '-p', '-t', scene.ASKING, '@panelog-watch', 'off');
  await until(async () => expect(await isListed(scene.ASKING)).toBe(false));
  visit.note('@panelog-watch', ['has its effect']);
}

async function healthOfNewPane(box) {
  const pane = await box.pane();
  await box.whenRead(pane);
  const { panes } = await box.get('api/health');
  await box.tmux('kill-pane', '-t', pane);
  return panes.find(({ pane_id }) => pane_id === pane);
}

async function end(visit, scene) {
  await visit.route('POST /api/panes/AGENT/forget', scene);
  await visit.command('forget SHELL', scene);
  await visit.route('POST /api/forget');
  for (const line of ['forget', 'token --rotate']) await visit.command(line);
  await until(async () => expect((await visit.box.request('api/state')).status).toBe(401));
  await visit.route('GET /api/state (old token)');
  await visit.command('stop');
}
