import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { archivePath } from '../../src/archive/files.ts';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { archived, killDaemon } from '../support/archive.ts';
import { boundAgent } from '../support/bound-agent.ts';
import { storedText } from '../support/files.ts';
import { preloading } from '../support/platform.ts';
import { BASH, CLEAR, PROMPT, panePath, sandbox, until } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';
import { watchedShell } from '../support/watched-shell.ts';

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1).join('\n');

describe.concurrent('the archive', () => {
  test('has whole output after a clear, a kill and the end of tmux', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    await run('seq 700');
    await run('ls /nowhere');
    await box.type(pane, CLEAR);
    await until(async () => expect(await box.events(pane, 'gap')).toHaveLength(1));
    await run('echo last');
    const before = await box.get(`${panePath(pane)}/events`);
    const { id, ref } = before.events.find(({ text }) => text === 'seq 700');
    expect((await box.panelog(['show', '--pane', pane])).stdout).toBe('last');

    await killDaemon(box);
    await box.type(pane, 'echo while down');
    await box.tmux('send-keys', '-t', pane, 'x');
    await box.shows(pane, `while down\n${PROMPT} x`);
    await box.start();
    const after = await box.get(`${panePath(pane)}/events`);
    expect(after.log_id).toBe(before.log_id);
    expect(after.events).toEqual([...before.events, expect.objectContaining({ text: 'echo while down', ts: null })]);
    expect((await box.get(`${panePath(pane)}/events/${id}`)).body).toBe(numbers(700));

    await box.tmux('kill-server');
    await until(() => expect(readDaemonAddress(box.socket, box.env)).toBeNull());
    expect((await box.panelog(['show', ref])).stdout).toBe(numbers(700));
    const commands = (await archived(box, '--kind', 'command'))
      .map(({ text }) => text)
      .filter((text) => text !== CLEAR);
    expect(commands).toEqual(['seq 700', 'ls /nowhere', 'echo last', 'echo while down']);
    expect(await archived(box, '--failed')).toMatchObject([{ text: 'ls /nowhere', pane_id: pane }]);

    const saved = join(box.home, 'saved');
    await box.panelog(['forget', '--ref', after.events.at(-1).ref]);
    writeFileSync(saved, `${PROMPT} echo last\nlast\n${PROMPT} echo while down\nwhile down\n`);
    expect(await box.pane()).toBe(pane);
    await box.start();
    expect(await box.events(pane)).toEqual([]);
    expect((await box.get('api/search?q=699')).hits).toMatchObject([{ source: 'archive', ref }]);
    const resurrected = await box.pane(`cat '${saved}'; exec ${BASH}`);
    await until(async () => expect(await box.texts(resurrected)).toEqual(['echo last', 'echo while down']));
    expect(await box.events(resurrected)).toMatchObject([{ historical: true, ts: null }, { historical: true }]);
    expect((await box.state(resurrected)).unread).toBe(0);
    // Neither twice, nor after it was forgotten.
    expect(await archived(box, 'echo')).toMatchObject([{ text: 'echo last' }]);
  });

  test('takes in a restored pane only under the first server that it sees', async ({ onTestFinished }) => {
    const box = sandbox({ onFinished: onTestFinished });
    const saved = join(box.home, 'saved');
    writeFileSync(saved, `${PROMPT} echo old\nold\n`);
    const restore = async () => {
      const pane = await box.pane(`cat '${saved}'; exec ${BASH}`);
      await box.start();
      await until(async () => expect(await box.texts(pane)).toEqual(['echo old']));
      return archived(box);
    };
    expect(await restore()).toMatchObject([{ text: 'echo old', ts: null }]);
    await box.panelog(['forget']);
    await box.tmux('kill-server');
    await until(() => expect(readDaemonAddress(box.socket, box.env)).toBeNull());
    expect(await restore()).toEqual([]);
  });

  test('keeps an unread failure and a closed pane within reach, through a restart', async (context) => {
    const { box, pane, run } = await watchedShell(context, { options: { '@panelog-max-events': 5 } });
    const other = await box.pane();
    await box.type(other, 'echo farewell');
    await until(async () => expect(await box.texts(other)).toEqual(['echo farewell']));
    await box.tmux('kill-pane', '-t', other);
    await run('cat /no/such/file');
    for (const count of [1, 2, 3, 4, 5, 6]) await run(`echo ${count}`);
    await until(async () => expect((await box.state(other)).closed).toBe(true));
    await box.tmux('clear-history', '-t', pane);
    await box.panelog(['stop']);
    await box.start();

    const { panes } = await box.get('api/digest');
    expect(JSON.stringify(panes.find(({ pane_id }) => pane_id === pane).failures)).toContain('/no/such/file');
    expect(await box.state(other)).toMatchObject({ closed: true, unread: 1 });
    expect(await box.texts(other)).toEqual(['echo farewell']);
    const { earlier } = await box.get(`${panePath(pane)}/events`);
    const { events } = await box.get(`${panePath(pane)}/earlier?before=${earlier}`);
    expect(events.map(({ kind, ts }) => [kind, ts > 0])).toEqual(
      ['command', 'error', 'command'].map((kind) => [kind, true]),
    );
  });

  test('leaves out what the options say, and forgets without a trace', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    await box.tmux('set', '-p', '-t', pane, '@panelog-archive', 'off');
    await run('echo unkept');
    await box.tmux('set', '-pu', '-t', pane, '@panelog-archive');
    await run('echo kept');
    await box.type(pane, ' echo hushed; ls /hushed');
    await until(async () => expect(await box.texts(pane, 'error')).toHaveLength(1));
    await run('echo regretted');
    const [kept, regretted] = await archived(box);
    expect([kept.text, regretted.text]).toEqual(['echo kept', 'echo regretted']);

    expect((await box.panelog(['forget', '--ref', regretted.ref])).stdout).toBe('Forgot 1 event.');
    expect(['regretted', 'hushed'].filter((text) => storedText(box).includes(text))).toEqual([]);
    await box.panelog(['stop']);
    await box.start();
    expect(await box.texts(pane)).toEqual(['echo unkept', 'echo kept']);
    expect(await archived(box)).toEqual([kept]);

    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'off');
    await until(() => expect(storedText(box).includes('kept')).toBe(false));
    expect(await archived(box)).toEqual([]);
  });

  test('has a conversation whole and once, with what was said while the daemon was down', async (context) => {
    const { box } = await watchedShell(context);
    const { pane, tell } = await boundAgent(box);
    const long = `${'It is **slow**. '.repeat(200)}The end.`;
    tell({ prompt: 'Why?' }, { shell: 'sh boil.sh', output: numbers(300), exit: 3 }, { reply: long });
    await until(async () => expect(await box.texts(pane, 'reply')).toHaveLength(1));
    await box.post('api/history/flush');
    await killDaemon(box);
    tell({ prompt: 'Thanks' });
    await box.start();
    await until(async () => expect(await box.texts(pane, 'prompt')).toEqual(['Why?', 'Thanks']));

    const { events } = await box.get('api/history');
    const { conversation } = await box.state(pane);
    const kinds = ['prompt', 'tool', 'reply', 'prompt'];
    expect(events).toMatchObject(kinds.map((kind) => ({ kind, agent: 'claude', conversation, cwd: box.home })));
    expect((await box.get(`api/history/${events[1].ref}`)).body).toContain(numbers(300));
    expect(await box.get(`api/history/${events[2].ref}`)).toMatchObject({ body: long, body_format: 'markdown' });
  });

  test('is announced once, and a driver that does not load costs nothing else', async ({ onTestFinished }) => {
    const box = sandbox({ onFinished: onTestFinished });
    const pane = await box.pane();
    const client = await AttachedClient.attach(box, pane, { width: 120 });
    onTestFinished(() => client.close());
    const preload = join(box.folder, 'no-driver.cjs');
    writeFileSync(preload, "require.extensions['.node'] = () => { throw new Error('wrong ELF class'); };");
    await box.panelog(['start']);
    await client.shows('output is now kept on disk. To stop: set -g @panelog-archive off');
    await box.panelog(['stop']);

    await box.start({ env: preloading(preload) });
    await box.type(pane, 'echo live');
    await until(async () => expect(await box.texts(pane)).toEqual(['echo live']));
    await client.shows('libsql does not load');
    const { findings } = JSON.parse((await box.panelog(['doctor', '--json'])).stdout);
    const finding = { check: 'Archive', status: 'warning', detail: expect.stringContaining('wrong ELF class') };
    expect(findings).toContainEqual(expect.objectContaining(finding));
    await box.panelog(['stop']);

    await box.panelog(['start']);
    await until(async () => expect(await archived(box, 'live')).toMatchObject([{ found: { line: 0 } }]));
    const log = readFileSync(join(stateFolder(box.socket, box.env), 'daemon.log'), 'utf8');
    expect(log.match(/now kept on disk/g)).toHaveLength(1);
  });

  test('sets a damaged file aside, and doctor says so', async (context) => {
    const { box, run } = await watchedShell(context);
    await run('echo before');
    await box.panelog(['stop']);
    writeFileSync(archivePath(stateFolder(box.socket, box.env)), 'not a database'.repeat(500));
    await box.start();
    await run('echo after');
    const { events } = await box.get('api/history');
    expect(events).toMatchObject([{ kind: 'gap' }, { text: 'echo before' }, { text: 'echo after' }]);
    expect((await box.panelog(['doctor'])).stdout).toMatch(
      /Archive +\d+ KB, 3 events, the oldest from .*\n.*set aside/,
    );
  });

  test('takes in the checkpoints of the first release', async (context) => {
    const { box } = await watchedShell(context);
    await box.panelog(['stop']);
    const order = '000000100000000000';
    const event = {
      id: order,
      order,
      ts: Date.now(),
      kind: 'command',
      text: 'make old',
      source: 'screen',
      historical: false,
    };
    const log = { log_id: '0123456789ab', events_seq: 1, seen_seq: 0, events: [{ ...event, seq: 1, news_seq: 1 }] };
    const place = { address: 2 ** 44, bookmark: { row: 3, length: 9, hash: '0' }, eras: [{ era: 0, from: 0 }] };
    const pane = { pid: 1, fingerprint: '', log, state_since: event.ts, last_activity_at: event.ts, ...place };
    const [pid, startTime] = (await box.tmux('display', '-p', '#{pid} #{start_time}')).split(' ').map(Number);
    const folder = join(stateFolder(box.socket, box.env), 'checkpoint');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, '0.json'), JSON.stringify({ v: 1, server: { pid, startTime }, pane }));
    const gone = { ...pane, log: { ...log, log_id: 'ba9876543210' } };
    writeFileSync(join(folder, '7.json'), JSON.stringify({ v: 1, server: { pid: 1, startTime: 1 }, pane: gone }));

    await box.start();
    expect(await box.events('%0')).toMatchObject([event, { kind: 'gap' }]);
    expect((await archived(box, 'make old')).map(({ pane_id }) => pane_id).sort()).toEqual(['%0', '%7']);
  });
});
