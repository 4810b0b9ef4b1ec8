import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { stateFolder } from '../../src/state/paths.ts';
import { wholeHistory } from '../support/history.ts';
import { BASH, PROMPT, panePath, until } from '../support/sandbox.ts';
import { watchedShell } from '../support/watched-shell.ts';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;

async function shellThatRan(context, commands = ['echo one', 'seq 50']) {
  const { box, pane, run } = await watchedShell(context);
  for (const command of commands) await run(command);
  const log = () => box.get(`${panePath(pane)}/events`);
  const folder = join(stateFolder(box.socket, box.env), 'checkpoint');
  return { box, pane, run, log, folder, before: await log(), file: join(folder, '0.json') };
}

describe.concurrent('after a restart', () => {
  test('an unchanged pane has the same log, clocks and ids, and goes on from there', async (context) => {
    const { expect } = context;
    const { box, pane, run, log, before, file } = await shellThatRan(context, ['echo one', `: ${SECRET}`, 'seq 50']);
    const clocks = await box.state(pane);
    await box.panelog(['stop']);
    expect(readFileSync(file, 'utf8')).not.toContain(SECRET);
    expect(statSync(file).mode & 0o777).toBe(0o600);

    await box.start();
    const after = await log();
    const withoutSeq = ({ events }) => events.map(({ seq, ...event }) => event);
    expect([after.log_id, withoutSeq(after)]).toEqual([before.log_id, withoutSeq(before)]);
    expect(await box.state(pane)).toMatchObject({
      state_since: clocks.state_since,
      last_activity_at: clocks.last_activity_at,
      unread: 3,
    });

    await run('echo two');
    expect((await wholeHistory(box, pane)).events.map(({ text }) => text)).toEqual([
      'echo one',
      `: ${SECRET}`,
      'seq 50',
      'echo two',
    ]);
  });

  test('a kill loses nothing that was saved', async (context) => {
    const { box, log, before, file } = await shellThatRan(context);
    await until(() =>
      context.expect(JSON.parse(readFileSync(file, 'utf8')).pane.log.events_seq).toBe(before.events_seq),
    );
    process.kill(JSON.parse((await box.panelog(['status', '--json'])).stdout).pid, 'SIGKILL');
    await box.start();
    context
      .expect(await log())
      .toMatchObject({ log_id: before.log_id, events_seq: before.events_seq, events: before.events });
  });

  test('the same screen over more history is resynced from the anchor', async (context) => {
    const { box, pane, log, before } = await shellThatRan(context);
    await box.panelog(['stop']);
    await box.type(pane, 'echo unseen');
    await box.shows(pane, `unseen\n${PROMPT}`);
    await box.type(pane, 'seq 20 50');
    await box.shows(pane, /^28\n(.*\n){22}.*\$$/);
    await box.start();
    context.expect((await log()).log_id).toBe(before.log_id);
    context.expect(await box.texts(pane)).toEqual(['echo one', 'seq 50', 'echo unseen', 'seq 20 50']);
  });

  test('the same screen without its history gets a gap', async (context) => {
    const { box, pane, run } = await shellThatRan(context);
    await box.panelog(['stop']);
    await box.tmux('clear-history', '-t', pane);
    await box.start();
    await run('echo two');
    context.expect((await box.events(pane)).map(({ kind }) => kind)).toEqual(['command', 'command', 'gap', 'command']);
  });

  test.for([
    ['the screen has changed', ({ box, pane }) => box.type(pane, '').then(() => box.shows(pane, /\$\n.*\$$/))],
    ['the file is torn', ({ file }) => writeFileSync(file, readFileSync(file).subarray(0, 200))],
    ['the file has the wrong shape', ({ file }) => writeFileSync(file, '{"v":1,"pane":{"log":7}}')],
    ['the folder cannot be written', ({ folder }) => [rmSync(folder, { recursive: true }), writeFileSync(folder, '')]],
  ])('the log is kept when %s', async ([, spoil], context) => {
    const shell = await shellThatRan(context);
    await shell.box.panelog(['stop']);
    await spoil(shell);
    await shell.box.start();
    const after = await shell.log();
    context.expect([after.log_id, after.events]).toEqual([shell.before.log_id, shell.before.events]);
    await shell.run('echo two');
  });

  test.for([
    [
      'the rows above the cursor were redrawn',
      ({ box, pane }) => box.type(pane, '').then(() => box.shows(pane, 'redrawn')),
    ],
    ['tmux dropped the history above the screen', ({ box, pane }) => box.tmux('clear-history', '-t', pane)],
  ])('what was forgotten stays so when %s', async ([, change], context) => {
    const shell = await shellThatRan(context, ['seq 50', 'echo private']);
    const { box, pane, folder } = shell;
    await box.type(pane, String.raw`seq 7 8; read; printf '\e[3Are%s\n\n\n' drawn; read`);
    await context.expect.poll(() => box.texts(pane, 'output')).toEqual(['7\n8']);
    await box.panelog(['forget', pane]);
    await box.panelog(['stop']);
    await change(shell);
    rmSync(folder, { recursive: true });
    await box.start();
    context.expect(await wholeHistory(box, pane)).toMatchObject({ events: [], end: { reason: 'forgotten' } });
    context.expect((await box.get(`${panePath(pane)}/scrollback`)).lines).toEqual([]);
  });

  test('another server with the same pane ids and the same screen inherits nothing', async (context) => {
    const { box, pane, log, before, folder } = await shellThatRan(context, []);
    await box.panelog(['stop']);
    context.expect(readdirSync(folder)).toEqual(['0.json']);
    await box.tmux('kill-server');
    context.expect(await until(() => box.pane(BASH))).toBe(pane);
    await box.start();
    context.expect((await log()).log_id).not.toBe(before.log_id);
  });
});
