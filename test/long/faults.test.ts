import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { Client } from '../../src/client/client.ts';
import { stateFolder } from '../../src/state/paths.ts';
import { bodyOf, openStream } from '../support/history.ts';
import { preloading } from '../support/platform.ts';
import { daemonsOf, processesOf } from '../support/processes.ts';
import { seededRandom } from '../support/random.ts';
import { BASH, PROMPT, sandbox, until } from '../support/sandbox.ts';
import { watchedShell } from '../support/watched-shell.ts';

/** `preload` is code that runs in the daemon before its own. */
async function shellToBreak(context, { options = {}, preload = '' } = {}) {
  const { expect } = context;
  const start = ({ folder }) => {
    writeFileSync(join(folder, 'preload.cjs'), `if (process.argv.includes('serve')) { ${preload} }`);
    return { env: preloading(join(folder, 'preload.cjs')) };
  };
  const { box, pane } = await watchedShell(context, { options, start });
  const expectFollowed = async (command = 'echo still here') => {
    await box.type(pane, command);
    await expect.poll(() => box.texts(pane, 'command')).toContain(command);
  };
  const serverPid = Number(await box.tmux('display', '-p', '#{pid}'));
  return { box, pane, expectFollowed, serverPid, daemonPid: daemonsOf(box.socket)[0].pid };
}

describe.concurrent('the daemon', () => {
  test('killed at random moments leaves no orphan, and a client recovers alone', async (context) => {
    const { box, pane } = await shellToBreak(context);
    const client = new Client(box);
    const feed = client.openFeed(pane);
    client.start();
    context.onTestFinished(() => client.stop());
    const random = seededRandom(1);

    for (let round = 0; round < 4; round++) {
      await box.type(pane, `echo ${round}`);
      await box.shows(pane, `\n${round}\n${PROMPT}`);
      const starting = box.panelog(['start']);
      await delay(random.int(0, 1200));
      for (const { pid } of daemonsOf(box.socket)) process.kill(pid, 'SIGKILL');
      await starting;
    }
    await box.start();
    await context.expect
      .poll(() => feed.events.map(({ text }) => text))
      .toEqual(['echo 0', 'echo 1', 'echo 2', 'echo 3']);
    await box.panelog(['stop']);
    await context.expect.poll(() => processesOf(box.socket)).toEqual([]);
  });

  test('says that its data is stale while tmux is stopped, through restarts, with no pile of children', async (context) => {
    const { expect } = context;
    const { box, serverPid, expectFollowed } = await shellToBreak(context);
    await box.tmux(...Array.from({ length: 59 }, () => ['new-window', '-d', 'sleep 100', ';']).flat());
    await expect.poll(async () => (await box.get('api/state')).panes.length).toBe(60);
    const { messages, close } = await openStream(box);

    process.kill(serverPid, 'SIGSTOP');
    try {
      await expect.poll(() => messages.findLast(({ type }) => type === 'status').data).toEqual({ stale: true });
      expect((await box.request('api/panes/0/consent')).status).toBe(503);
      close();
      expect((await box.request('api/panes/0/scrollback')).status).toBe(503);
      for (let restart = 0; restart < 20; restart++) {
        if (restart % 2) await box.panelog(['stop']);
        else process.kill(daemonsOf(box.socket)[0].pid, 'SIGKILL');
        await box.panelog(['start']);
      }
      expect(await box.get('api/state')).toMatchObject({ stale: true });
      // The daemon, its shell, that shell's lifeline and one waiting tmux client.
      await expect.poll(() => processesOf(box.socket).length).toBeLessThanOrEqual(4);
    } finally {
      process.kill(serverPid, 'SIGCONT');
    }
    await expect.poll(() => box.get('api/state')).toMatchObject({ stale: false, panes: { length: 60 } });
    await expectFollowed();
  });

  test('that no longer answers is replaced by the next start', async (context) => {
    const { box, daemonPid, expectFollowed } = await shellToBreak(context);
    process.kill(daemonPid, 'SIGSTOP');
    await box.start();
    await expectFollowed();
    context.expect(daemonsOf(box.socket).map(({ pid }) => pid === daemonPid)).toEqual([false]);
  });

  test('ends when tmux is killed', async (context) => {
    const { box, serverPid } = await shellToBreak(context);
    process.kill(serverPid, 'SIGKILL');
    await context.expect.poll(() => processesOf(box.socket)).toEqual([]);
    context
      .expect(JSON.parse((await box.panelog(['status', '--json'])).stdout))
      .toEqual({ running: false, pid: null, url: null });
  });

  test('gives way when tmux restarts with the same pane ids', async (context) => {
    const { box, pane, expectFollowed } = await shellToBreak(context);
    await expectFollowed('echo old server');
    await box.tmux('kill-server');
    await until(() => box.pane());
    await box.start();
    await expectFollowed('echo new server');
    context.expect([await box.texts(pane), daemonsOf(box.socket).length]).toEqual([['echo new server'], 1]);
  });

  test('starts a new shell when its own dies', async (context) => {
    const { box, expectFollowed } = await shellToBreak(context);
    const shells = () => processesOf(box.socket).filter(({ args }) => args.startsWith('sh -s'));
    const [broker, lifeline] = shells();
    process.kill(broker.pid, 'SIGKILL');
    await expectFollowed();
    await context.expect.poll(() => shells().map(({ pid }) => pid === lifeline.pid)).toEqual([false, false]);
  });

  test('keeps serving when the disk fills up', async (context) => {
    const preload = `const fs = require('fs'), write = fs.write, flag = process.env.HOME + '/full';
      fs.write = (...args) => fs.existsSync(flag) ? args.at(-1)(Object.assign(new Error('ENOSPC: no space'), { code: 'ENOSPC' })) : write(...args);`;
    const { box, expectFollowed } = await shellToBreak(context, { preload });
    writeFileSync(join(box.home, 'full'), '');
    await expectFollowed('echo unsaved');
    await context.expect
      .poll(() => readFileSync(join(stateFolder(box.socket, box.env), 'daemon.log'), 'utf8'))
      .toContain('ENOSPC');
    await expectFollowed();
    context.expect(await box.panelog(['stop'])).toMatchObject({ exitCode: 0 });
  });

  test.for(['SIGTERM', 'SIGUSR2'])('finishes a write that %s interrupts', async (signal, context) => {
    const preload = `const fs = require('fs'), rename = fs.rename;
      let isDone = false;
      fs.rename = (from, ...rest) => {
        if (isDone || !fs.readFileSync(from, 'utf8').includes('echo last')) return rename(from, ...rest);
        isDone = true;
        process.once('${signal}', () => rename(from, ...rest)).kill(process.pid, '${signal}');
      };`;
    const { box, pane } = await shellToBreak(context, { preload });
    await box.type(pane, 'echo last');
    const read = (name) => readFileSync(join(stateFolder(box.socket, box.env), name), 'utf8');
    await context.expect.poll(() => read('checkpoint/0.json')).toContain('echo last');
    context.expect(read('daemon.log')).not.toContain('ENOENT');
  });

  test('names the state folder when it cannot be written', async ({ expect, onTestFinished }) => {
    const box = sandbox({ onFinished: onTestFinished });
    await box.pane();
    // Permissions do not stop root, but nobody can make a folder inside a file.
    writeFileSync(join(box.home, 'file'), '');
    const { exitCode, stderr } = await box.panelog(['start'], { env: { PANELOG_STATE_DIR: join(box.home, 'file') } });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('PANELOG_STATE_DIR')]);
    await expect.poll(() => processesOf(box.socket)).toEqual([]);
  });

  test('refuses a busy port that was asked for, and moves off one that it only remembered', async (context) => {
    const { box } = await shellToBreak(context);
    const port = Number(new URL(box.url).port);
    await box.panelog(['stop']);
    const squatter = createServer().listen(port, '127.0.0.1');
    context.onTestFinished(() => squatter.close());
    await once(squatter, 'listening');

    await box.start();
    context
      .expect(readFileSync(join(stateFolder(box.socket, box.env), 'daemon.log'), 'utf8'))
      .toContain(`now at ${box.url}`);
    await box.tmux('set', '-g', '@panelog-port', String(port));
    context
      .expect(await box.panelog(['start']))
      .toMatchObject({ exitCode: 1, stderr: context.expect.stringContaining(`Port ${port} is in use`) });
  });

  test('of one server knows nothing of another that shares its state folder', async (context) => {
    const one = await shellToBreak(context);
    const other = sandbox({ onFinished: context.onTestFinished, env: { HOME: one.box.home } });
    const pane = await other.pane();
    await other.start();
    await one.expectFollowed();
    context.expect([pane, await other.events(pane)]).toEqual([one.pane, []]);
    context
      .expect((await fetch(`${other.url}api/state`, { headers: { authorization: `Bearer ${one.box.token}` } })).status)
      .toBe(401);
  });

  test('carries on after binary noise, invalid UTF-8 and a line of 10 MB', async (context) => {
    const { box, pane, expectFollowed } = await shellToBreak(context, { options: { 'history-limit': 200_000 } });
    const random = seededRandom(7);
    // Without ESC and ENQ, tmux answers none of it by typing into the shell.
    const noise = Buffer.from(
      Array.from({ length: 50_000 }, () => random.int(0, 255)).filter((byte) => byte !== 0x1b && byte !== 0x05),
    );
    writeFileSync(
      join(box.home, 'noise'),
      Buffer.concat([
        noise,
        Buffer.from('\x0f\n'),
        Buffer.alloc(10_000_000, 'a long line '),
        Buffer.from('\nthe end\n'),
      ]),
    );
    await box.type(pane, 'cat noise');
    await box.shows(pane, `the end\n${PROMPT}`);
    await expectFollowed();
    const events = await box.events(pane);
    context.expect(events.every(({ text }) => text.length <= 500 && !/(?![\n\t])\p{Cc}/u.test(text))).toBe(true);
    context.expect(await bodyOf(box, pane, events[0])).toMatch(/the end$/);
  });

  test('takes window names and paths as text', async (context) => {
    const { box, pane, expectFollowed } = await shellToBreak(context);
    const folder = join(box.home, 'a\tb\n"c" #{pid}');
    mkdirSync(folder);
    await box.tmux('rename-window', '-t', pane, `it's "##{pane_id}"; $(id)`);
    await expectFollowed('cd a*');
    await context.expect
      .poll(() => box.state(pane))
      .toMatchObject({ window_name: `it's "#{pane_id}"; $(id)`, cwd: folder });
    await box.tmux('rename-window', '-t', pane, 'tab\there');
    await context.expect.poll(async () => (await box.state(pane)).window_name).toMatch(/^tab.{1,2}here$/);
  });

  test('keeps order, and closed panes, when the clock jumps', async (context) => {
    const preload = `const now = Date.now, jumps = [-3e10, 3e10]; let offset = 0;
      process.on('SIGWINCH', () => { offset = jumps.shift(); }); Date.now = () => now() + offset;`;
    const { box, pane, expectFollowed, daemonPid } = await shellToBreak(context, { preload });
    const closed = await box.pane();
    await box.whenRead(closed);
    await box.tmux('kill-pane', '-t', closed);
    for (const command of ['echo now', 'echo past', 'echo future']) {
      await expectFollowed(command);
      if (command !== 'echo future') process.kill(daemonPid, 'SIGWINCH');
    }
    context.expect(await box.texts(pane)).toEqual(['echo now', 'echo past', 'echo future']);
    await context.expect.poll(() => box.state(closed)).toMatchObject({ closed: true });
  });

  test('drops a closed pane once its time is up', async (context) => {
    const { box } = await shellToBreak(context, { options: { '@panelog-keep-closed': 0 } });
    const pane = await box.pane();
    await box.whenRead(pane);
    const { messages, close } = await openStream(box);
    await box.tmux('kill-pane', '-t', pane);
    await context.expect.poll(() => messages.find(({ type }) => type === 'removed')?.data).toEqual({ pane_id: pane });
    close();
    context.expect((await box.request(`api/panes/${pane.slice(1)}/snapshots`)).status).toBe(404);
  });

  test('leaves clients, sizes and alert flags as they are without it', async (context) => {
    const watched = (await shellToBreak(context)).box;
    const unwatched = sandbox({ onFinished: context.onTestFinished });
    await unwatched.pane();

    const observe = async (box) => {
      await box.tmux('set', '-g', 'monitor-activity', 'on', ';', 'split-window', '-d', BASH);
      await box.tmux('new-window', '-d', String.raw`sleep 0.2; printf 'rang\a'; sleep 100`);
      await box.shows('%2', 'rang');
      if (box.url)
        await context.expect.poll(async () => (await box.get('api/panes/2/snapshots/live')).lines?.[0]).toBe('rang');
      const format =
        '#{pane_width}x#{pane_height} #{window_flags} #{session_attached} #{session_last_attached} #{pane_pipe} #{pane_in_mode}';
      return box.tmux(
        'list-clients',
        ';',
        'list-panes',
        '-a',
        '-F',
        format,
        ';',
        'show-hooks',
        '-g',
        ';',
        'show',
        '-g',
        ';',
        'show',
        '-s',
      );
    };
    const seen = await observe(watched);
    context.expect(seen).toContain('#!');
    context.expect(seen).toBe(await observe(unwatched));
  });
});
