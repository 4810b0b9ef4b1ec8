import { afterAll, beforeAll, describe, test } from 'vitest';
import { BASH, Sandbox, sandbox, until } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';

const box = new Sandbox();

beforeAll(async () => {
  await box.pane();
  await box.start();
});
afterAll(() => box.close());

const digestOf = async (pane) => (await box.get('api/digest')).panes.find(({ pane_id }) => pane_id === pane);

async function watchedPane(command) {
  const pane = await box.pane(command);
  await box.whenRead(pane);
  return pane;
}

describe.concurrent('on real tmux', () => {
  test('a pane waits while its program reads, in any language, and loses no input to the look', async ({ expect }) => {
    const pane = await watchedPane();
    await box.type(
      pane,
      `sh -c 'printf "Tee: "; read a; stty -echo; printf "Geheim: "; read b; echo "$a+$b: "; sleep 600'`,
    );
    for (const [question, answer] of [
      [{ text: 'Tee:' }, 'grün'],
      [{ text: 'Geheim:', secret: true }, 'psst'],
    ]) {
      await until(async () => expect(await digestOf(pane)).toMatchObject({ need: 'waiting', question }));
      await box.type(pane, answer);
    }
    await box.shows(pane, 'grün+psst');
    await until(async () => expect(await digestOf(pane)).toMatchObject({ need: 'working' }));
    expect(await box.texts(pane, 'answer')).toEqual(['grün']);
  });

  test('a dead pane has the exit status that tmux kept', async ({ expect }) => {
    const pane = await watchedPane('read a; echo last words; exit 3');
    await box.tmux('set', '-p', '-t', pane, 'remain-on-exit', 'failed');
    await box.type(pane, '');
    await until(async () => expect((await digestOf(pane)).need).toBe('failed'));
    expect((await box.events(pane)).at(-1)).toMatchObject({ kind: 'notice', meta: { exit_code: 3 } });
    expect((await box.texts(pane, 'output')).join()).toContain('last words');
  });

  // On a busy machine, Debian's tmux misses the end of about one program in ten.
  test('so has each of many that end one after another', async ({ expect, onTestFinished }) => {
    const own = sandbox({ onFinished: onTestFinished });
    await own.pane(BASH, { options: { 'remain-on-exit': 'on' } });
    await own.start();
    for (let code = 1; code <= 20; code++) {
      const pane = await own.pane(`read a; exit ${code}`);
      await own.whenRead(pane);
      await own.type(pane, '');
      await until(async () => expect((await own.events(pane)).at(-1)?.meta?.exit_code).toBe(code));
    }
  });

  test('the attached session names a grouped pane, and a key there reads it', async ({ expect, onTestFinished }) => {
    const pane = await watchedPane();
    await box.tmux('new-session', '-d', '-s', 'zdesk', '-t', pane);
    const client = await AttachedClient.attach(box, 'zdesk');
    onTestFinished(() => client.close());
    await until(async () => expect((await digestOf(pane)).session).toBe('zdesk'));

    await box.type(pane, 'git merge nosuch');
    await until(async () => expect((await digestOf(pane)).need).toBe('failed'));
    await until(async () => {
      await client.press('C-e');
      expect(await digestOf(pane)).toMatchObject({ need: 'idle', unread: 0 });
    });
  });

  test('the key that detaches reads a pane', async ({ expect, onTestFinished }) => {
    const pane = await watchedPane();
    const client = await AttachedClient.attach(box, pane);
    onTestFinished(() => client.close());
    await box.type(pane, 'git merge nosuch');
    await until(async () => expect((await digestOf(pane)).need).toBe('failed'));
    // A key counts once a listing has come after the failure. tmux also dates keys only to the second.
    for (const name of ['listed', 'listed again']) {
      await box.tmux('rename-window', '-t', pane, name);
      await until(async () => expect((await digestOf(pane)).window_name).toBe(name));
    }
    const attachedAt = Number(await box.tmux('display', '-p', '-t', pane, '#{session_last_attached}'));
    await until(() => expect(Date.now()).toBeGreaterThan((attachedAt + 1) * 1000));
    expect((await digestOf(pane)).need).toBe('failed');

    await client.press('C-b', 'd');
    await until(async () => expect(await digestOf(pane)).toMatchObject({ need: 'idle', unread: 0 }));
  });
});
