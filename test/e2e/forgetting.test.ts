import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { boundAgent } from '../support/bound-agent.ts';
import { filesIn } from '../support/files.ts';
import { callHook, paneEnv, promptPayload, statePath } from '../support/hook.ts';
import { startPushService } from '../support/push-service.ts';
import { BASH, CLI, PROMPT, panePath, sandbox, until } from '../support/sandbox.ts';

/** Each source gets `walrus` with its own name, so that a failure says which one leaked. */
const MARKERS = /walrus-[a-z]+/g;

const nothing = (reason) => ({ reason });
const each = (items, read) => Promise.all((Array.isArray(items) ? items : []).map(read));

/**
 * How to get all that each route will tell. `known` has what a client may have kept from before: cursors, ids and
 * refs. A new route fails the test until it is listed here.
 */
const ROUTES = {
  'GET /state': ({ get }) => get('api/state'),
  'GET /health': ({ get }) => get('api/health'),
  'GET /digest': ({ get }) => get('api/digest'),
  'GET /search': ({ get }) => get('api/search?q=walrus&limit=1000'),
  'GET /poll': ({ get, known }) => get(`api/poll?cursor=${known.cursor}`),
  'GET /stream': ({ replay }) => replay('GET'),
  'POST /stream': ({ replay }) => replay('POST'),
  'GET /push': ({ get }) => get('api/push'),
  'GET /history': ({ get }) => each(['', '&q=walrus'], (query) => get(`api/history?limit=1000${query}`)),
  'GET /history/projects': ({ get }) => get('api/history/projects'),
  'GET /history/status': ({ get }) => get('api/history/status'),
  'POST /history/flush': nothing('It gives only a flag.'),
  'POST /history/verify': nothing('It gives only a flag.'),
  'POST /history/forget': nothing('It gives only a count.'),
  'GET /history/:ref': ({ get, known }) => each(known.refs, (ref) => get(`api/history/${ref}`)),
  'GET /history/:ref/diff': ({ get, known }) => each(known.refs, (ref) => get(`api/history/${ref}/diff`)),
  'GET /panes/:id/events': ({ get, path }) => get(`${path}/events`),
  'GET /panes/:id/events/:event': async ({ get, path, known }) => {
    const { events = [] } = await get(`${path}/events`);
    return each([...new Set([...known.ids[path], ...events.map(({ id }) => id)])], (id) => get(`${path}/events/${id}`));
  },
  'GET /panes/:id/earlier': async ({ get, path }) => {
    const { log_id } = await get(`${path}/events`);
    return get(`${path}/earlier?limit=1000&before=${log_id}.${'f'.repeat(18)}`);
  },
  'GET /panes/:id/scrollback': ({ get, path }) => get(`${path}/scrollback?lines=10000`),
  'GET /panes/:id/snapshots': ({ get, path }) => get(`${path}/snapshots`),
  // All but `live`, which is tmux's own screen and is not kept.
  'GET /panes/:id/snapshots/:snapshot': async ({ get, path }) =>
    each(await get(`${path}/snapshots`), ({ id }) => get(`${path}/snapshots/${id}`)),
  'GET /panes/:id/prompts': ({ get, path }) => get(`${path}/prompts`),
  'GET /panes/:id/prompts/:prompt': ({ get, path, known }) =>
    each(known.prompts[path], ({ id }) => get(`${path}/prompts/${id}`)),
  'GET /panes/:id/conversations': ({ get, path }) => get(`${path}/conversations`),
  'GET /panes/:id/transcript': ({ get, path }) => get(`${path}/transcript`),
  'GET /panes/:id/consent': ({ get, path }) => get(`${path}/consent`),
  'POST /refresh': ({ post }) => post('api/refresh', {}),
  'POST /panes/:id/refresh': ({ post, path }) => post(`${path}/refresh`, {}),
  'GET /panes/:id/unlogged': nothing("It is tmux's own screen, and is not kept."),
  'POST /panes/:id/summary': ({ post, path }) => post(`${path}/summary`, { after: 0 }),
  'POST /panes/:id/seen': ({ post, path }) => post(`${path}/seen`, { seq: 0 }),
  'POST /panes/:id/send': ({ post, path }) => post(`${path}/send`, { question: 'none', option: 0 }),
  'POST /panes/:id/probe': nothing('It asks the program itself, which has not forgotten.'),
  'POST /panes/:id/resume': nothing('It gives only the id of a new pane.'),
  'POST /panes/:id/forget': nothing('It gives only a flag.'),
  'POST /forget': nothing('It gives only a flag.'),
  'POST /push/subscribe': nothing('It gives only a flag.'),
  'POST /push/unsubscribe': nothing('It gives only a flag.'),
};

test('every route is looked at', () => {
  const anything = new Proxy(() => anything, { get: () => anything });
  const modules = Object.values(import.meta.glob('../../src/server/routes/**/*.ts', { eager: true }));
  const makers = modules.flatMap(Object.entries).filter(([name]) => name.endsWith('Routes'));
  const routes = makers.flatMap(([, make]) => make(...Array(make.length).fill(anything)).routes);
  const names = routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`);
  expect([...new Set(names)].sort()).toEqual(Object.keys(ROUTES).sort());
});

/** Each `source in place`, over every route and every file. */
async function sightings(box, panes, known) {
  const get = (path) => box.get(path);
  const post = async (path, body) => (await box.post(path, body)).json();
  const replay = async (method) => {
    const reader = (await box.request(`api/stream?cursor=${known.cursor}`, { method })).body.getReader();
    let text = '';
    while (!text.includes('event: status')) text += Buffer.from((await reader.read()).value);
    await reader.cancel();
    return text;
  };
  const told = { files: filesIn(statePath(box)) };
  for (const [route, read] of Object.entries(ROUTES).filter(([, { reason }]) => !reason)) {
    const paths = route.includes(':id') ? panes.map(panePath) : [''];
    told[route] = await each(paths, (path) => read({ get, post, replay, known, path }));
  }
  const markersIn = (value) => [...new Set(JSON.stringify(value).match(MARKERS))];
  return Object.entries(told).flatMap(([place, value]) => markersIn(value).map((marker) => `${marker} in ${place}`));
}

async function keptByAClient(box, panes, cursor) {
  const known = { cursor, ids: {}, prompts: {}, refs: [] };
  for (const pane of panes) {
    const events = await box.events(pane);
    known.ids[panePath(pane)] = events.map(({ id }) => id);
    known.refs.push(...events.flatMap(({ ref }) => ref ?? []));
    known.prompts[panePath(pane)] = await box.get(`${panePath(pane)}/prompts`);
  }
  return known;
}

test('a marker from every source is in no route, file or notification once its pane is forgotten or hidden', async () => {
  const box = sandbox();
  const push = await startPushService();
  onTestFinished(push.close);
  const options = { '@panelog-summarizer': 'grep -o "walrus-[a-z]*" | head -1', '@panelog-allow-input': 'on' };
  const shell = await box.pane(BASH, { options });
  await box.start();
  const { cursor } = await box.get('api/state');
  const enter = async (pane, line, shown) => {
    await box.type(pane, line);
    await box.shows(pane, shown);
  };
  const opened = async (line, shown) => {
    const pane = await box.pane();
    await box.whenRead(pane);
    await enter(pane, line, shown);
    return pane;
  };

  await enter(shell, `echo walrus-long ${'x '.repeat(300)}; seq -f 'walrus-history %g' 60`, 'history 60');
  await enter(shell, "echo 'error: walrus-failure'; printf '\\e]2;walrus-title\\awalrus-leading'", /leadingdev/);
  await box.tmux('send-keys', '-t', shell, '-l', 'echo walrus-typed');
  writeFileSync(join(box.home, 'file'), 'walrus-paged\n');
  const paging = await opened('echo walrus-covered; less file', 'walrus-paged');
  const reporting = await opened(
    `eval "$(${shellQuote(process.execPath, CLI)} shell-init bash)"; echo ready`,
    /^ready/m,
  );
  await enter(reporting, 'echo walrus-reported; read -s', /^walrus-reported/m);
  const closed = await opened('echo walrus-closed', /^walrus-closed/m);
  const hidden = await opened('echo walrus-hidden', /^walrus-hidden/m);
  const watchedAgain = await opened('echo walrus-unwatched', /^walrus-unwatched/m);
  await callHook(box, await paneEnv(box, hidden), promptPayload('Feed walrus-hook'));
  const { pane: agent, tell } = await boundAgent(box);
  tell({ prompt: 'Find walrus-prompt' }, { shell: 'ls walrus-tool', output: 'walrus-result', exit: 0 });
  tell({ reply: 'Found walrus-reply' });
  const asking = await box.pane();

  // The push service holds back its refusal, and would have the question sent again at once.
  const refusal = {};
  const heldUntil = new Promise((resolve) => Object.assign(refusal, { resolve }));
  push.refuse('/phone', { status: 503, headers: { 'retry-after': '0' }, heldUntil });
  await box.post('api/push/subscribe', push.subscription('/phone'));
  await enter(asking, "read -p 'Feed walrus-question? [y/n] '", /^Feed walrus/m);
  await until(() => expect(JSON.stringify(push.received)).toContain('walrus-question'));

  const panes = [shell, paging, reporting, closed, hidden, watchedAgain, agent, asking];
  const sources =
    'long history failure title leading typed paged covered reported closed hidden unwatched hook prompt tool result reply question';
  const known = await until(async () => {
    const kept = await keptByAClient(box, panes, cursor);
    const seen = (await sightings(box, panes, kept)).join();
    expect(sources.split(' ').filter((source) => !seen.includes(`walrus-${source} `))).toEqual([]);
    expect(seen).toContain('walrus-prompt in GET /panes/:id/conversations');
    return kept;
  });

  await box.tmux('kill-pane', '-t', closed);
  for (const pane of [hidden, watchedAgain]) await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'off');
  for (const pane of panes.filter((id) => id !== hidden))
    expect((await box.post(`${panePath(pane)}/forget`)).ok).toBe(true);
  const sentBefore = push.received.length;
  refusal.resolve();
  expect(await sightings(box, panes, known)).toEqual([]);
  expect(await box.state(asking)).toMatchObject({ activity: 'waiting', question: { options: [] } });

  // Everything now moves on in the ways that could bring the past back.
  await box.tmux('set', '-pu', '-t', watchedAgain, '@panelog-watch');
  // Whatever is on the screen at first sight may be forgotten text drawn again, and is left out of snapshots.
  await box.whenRead(watchedAgain);
  await box.tmux('send-keys', '-t', shell, 'C-c', ';', 'send-keys', '-t', paging, 'q');
  await box.tmux('resize-window', '-t', shell, '-y', '50');
  for (const pane of [asking, reporting]) await box.type(pane, 'y');
  tell({ prompt: 'Find the heron' });
  const shells = [shell, paging, reporting, watchedAgain, asking];
  for (const pane of shells) {
    await box.shows(pane, new RegExp(`${PROMPT.replace('$', '\\$')}\\s*$`));
    await enter(pane, 'echo heron', /^heron/m);
  }
  const expectOnlyHerons = async () => {
    for (const pane of [...shells, agent])
      await until(async () => expect(String(await box.texts(pane))).toContain('heron'));
    expect(await sightings(box, panes, known)).toEqual([]);
  };
  await expectOnlyHerons();
  for (const pane of shells) {
    await until(async () => {
      const { id } = (await box.get(`${panePath(pane)}/snapshots`)).at(-1);
      expect((await box.get(`${panePath(pane)}/snapshots/${id}`)).lines).toContain(`${PROMPT} echo heron`);
    });
  }

  await box.type(asking, "read -p 'Feed the egret? [y/n] '");
  await until(() => expect(JSON.stringify(push.received)).toContain('egret'));
  expect(JSON.stringify(push.received.slice(sentBefore))).not.toContain('walrus');

  await box.panelog(['stop']);
  await box.start();
  await expectOnlyHerons();
});
