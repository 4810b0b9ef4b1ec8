import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { boundAgent } from '../support/bound-agent.ts';
import { storedText } from '../support/files.ts';
import { wholeHistory } from '../support/history.ts';
import { callHook, paneEnv, promptPayload, statePath } from '../support/hook.ts';
import { panePath, until } from '../support/sandbox.ts';
import { AttachedClient } from '../support/terminal.ts';
import { watchedShell } from '../support/watched-shell.ts';

// Put together here, so that no scanner takes this file for a leak.
const SECRETS = [['sk-ant', 'api03-Zq81xLmPw04Rt7'].join('-'), ['ghp', 'Zq81xLmPw04Rt7Yb23Kd'].join('_')];

async function restart(box, whileDown = () => {}) {
  await box.panelog(['stop']);
  await whileDown();
  await box.start();
}

/** All the history that the daemon will give of a pane. Screens are left out: they show whatever tmux still does. */
async function told(box, pane, word) {
  const path = panePath(pane);
  const routes = ['api/digest', `api/search?q=${word}`, `${path}/scrollback`, `${path}/prompts`];
  return JSON.stringify([await wholeHistory(box, pane), await Promise.all(routes.map((route) => box.get(route)))]);
}

describe.concurrent('privacy', () => {
  test('a secret is shown to the user, and is in no file that panelog writes', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    await run(`echo "error: bad key ${SECRETS[0]}"`);
    await box.type(pane, `read -p 'Use ${SECRETS[1]}? [y/n] '`);
    const agent = await boundAgent(box);
    await callHook(box, await paneEnv(box, agent.pane), promptPayload(`Log in with ${SECRETS[0]}`, { session_id: '' }));
    agent.tell({ prompt: `Try ${SECRETS[1]}` }, { shell: 'env', output: SECRETS.join('\n'), exit: 0 });
    await until(async () => expect(await box.texts(agent.pane, 'tool')).toEqual(['$ env']));
    await until(async () => expect(await box.state(pane)).toMatchObject({ activity: 'waiting' }));

    for (const secret of SECRETS) expect(await told(box, pane, secret)).toContain(secret);
    await box.panelog(['stop']);
    for (const words of ['bad key', 'Use', 'Log in with', 'Try'])
      expect(storedText(box)).toContain(`${words} [redacted]`);
    expect(storedText(box)).not.toContain('Zq81x');
  });

  test('what is typed at a prompt or given as an argument is in no file, as an answer or a preview', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    const answer = async (command, prompt, typed) => {
      await box.type(pane, command);
      await until(async () => expect((await box.screen(pane)).trimEnd().split('\n').at(-1)).toBe(prompt));
      if (prompt.endsWith('?')) await until(async () => expect((await box.state(pane)).activity).toBe('waiting'));
      await box.type(pane, typed);
      await until(async () => expect((await box.events(pane, 'command')).at(-1).meta.running).toBeUndefined());
    };
    await answer("read -p 'Enter your API key: '", 'Enter your API key:', 'tulipone');
    await answer("read -p 'What is your token? '", 'What is your token?', 'tuliptwo');
    await answer("echo 'GitHub token:'; read; seq 2", 'GitHub token:', 'tulipthree');
    await run('true mysql -ptulipfour; true sshpass -p tulipfive ssh -p 22 db');

    await box.panelog(['stop']);
    expect(storedText(box)).not.toContain('tulip');
    expect(storedText(box)).toContain('sshpass -p [redacted] ssh -p 22 db');
    expect(storedText(box)).toContain('Enter your API key: [redacted]');
  });

  test('what is forgotten stays so, through a resize and the loss of the checkpoint', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    const agent = await boundAgent(box);
    agent.tell({ prompt: 'Find the walrus' }, { reply: 'No walrus here' });
    await run("seq -f 'walrus %g' 40");
    await until(async () => expect(await told(box, agent.pane, 'walrus')).toContain('No walrus here'));

    const snapshots = `${panePath(pane)}/snapshots`;
    const screenBefore = `${snapshots}/${(await box.get(snapshots)).at(-1).id}`;
    expect(JSON.stringify(await box.get(screenBefore))).toContain('walrus');

    await box.panelog(['forget']);
    expect((await box.request(screenBefore)).status).toBe(404);
    await run("seq -f 'heron %g' 40");
    agent.tell({ prompt: 'Find the heron' });
    await until(async () => expect(await box.texts(agent.pane, 'prompt')).toEqual(['Find the heron']));
    const expectOnlyHerons = async () => {
      for (const id of [pane, agent.pane]) {
        await until(async () => expect(await box.texts(id).then(String)).toContain('heron'));
        expect(await told(box, id, 'walrus')).not.toContain('walrus');
      }
      expect(storedText(box)).not.toContain('walrus');
    };
    await expectOnlyHerons();

    await restart(box, async () => {
      rmSync(statePath(box, 'checkpoint'), { recursive: true });
      await box.tmux('resize-window', '-t', pane, '-x', '30');
    });
    await expectOnlyHerons();
  });

  test('what is forgotten, but still on the screen, gets into no snapshot', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    await run(`echo ${'walrus '.repeat(8)}`.trim());
    await box.panelog(['forget', pane]);
    await run('echo heron');
    await box.tmux('resize-window', '-t', pane, '-x', '50', '-y', '30');
    await run('echo egret');

    const snapshots = `${panePath(pane)}/snapshots`;
    const screens = await Promise.all((await box.get(snapshots)).map(({ id }) => box.get(`${snapshots}/${id}`)));
    expect(screens.at(-1).lines).toEqual(expect.arrayContaining(['heron', 'egret']));
    expect(JSON.stringify(screens)).not.toContain('walrus');
    expect(JSON.stringify(await box.get(`${snapshots}/live`))).toContain('walrus');
  });

  test('a pane that is not watched is nowhere, and what was kept of it goes', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    await run('echo walrus');
    await callHook(box, await paneEnv(box, pane), promptPayload('Feed the walrus'));
    await until(() => expect(storedText(box)).toMatch(/echo walrus.*Feed the walrus/s));

    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'off');
    await until(() => expect(storedText(box)).not.toContain('walrus'));
    expect((await box.get('api/digest')).panes).toEqual([]);
    expect((await box.get('api/search?q=walrus')).hits).toEqual([]);
    expect((await box.post(`${panePath(pane)}/summary`)).status).toBe(404);
  });

  test('a switch that makes no sense is reported, and the pane is withheld with nothing deleted', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    const hook = async (prompt) => callHook(box, await paneEnv(box, pane), promptPayload(prompt));
    await run('echo walrus');
    await hook('Feed the walrus');
    await until(async () => expect(await box.get(`${panePath(pane)}/prompts`)).toHaveLength(1));
    const before = await box.events(pane, 'command');

    const user = await AttachedClient.attach(box, pane, { width: 80, height: 25 });
    context.onTestFinished(() => user.close());
    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'disabled');
    await user.shows(/@panelog-watch must be on or off/);
    await until(async () => expect((await box.get('api/state')).panes).toEqual([]));
    await box.type(pane, 'echo heron');
    await hook('Feed the heron');
    const complaint = '@panelog-watch must be on or off, not "disabled"';
    expect(await box.panelog(['doctor'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(complaint) });
    for (const route of ['api/search?q=walrus', 'api/history', `${panePath(pane)}/prompts`]) {
      expect(await (await box.request(route)).text()).not.toContain('walrus');
    }
    expect(storedText(box)).toContain('Feed the walrus');
    expect(storedText(box)).not.toContain('heron');

    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'on');
    await until(async () => expect(await box.texts(pane, 'command')).toEqual(['echo walrus', 'echo heron']));
    expect((await box.events(pane, 'command'))[0]).toEqual(before[0]);
  });

  test('a daemon whose state folder is deleted ends, and its token with it', async (context) => {
    const { box } = await watchedShell(context);
    const { url, token } = box;
    await until(() => rmSync(statePath(box), { recursive: true }));
    await box.start();
    await box.panelog(['token', '--rotate']);
    const asked = fetch(`${url}api/state`, { headers: { authorization: `Bearer ${token}` } });
    await expect(asked).rejects.toThrow('fetch failed');
  });

  test('the read position outlasts a restart, and a checkpoint that no longer fits', async (context) => {
    const { box, pane, run } = await watchedShell(context);
    const agent = await boundAgent(box);
    const news = async (id) => {
      const { panes } = await box.get('api/digest');
      return panes.find(({ pane_id }) => pane_id === id).milestones.map(({ text }) => text);
    };
    agent.tell({ prompt: 'Read' });
    await run('echo read');
    await until(async () => expect(await news(agent.pane)).toEqual(['Read']));
    await box.panelog(['digest', '--mark-read']);
    await run('echo unread');

    await restart(box, async () => {
      agent.tell({ reply: 'Missed' });
      await box.type(agent.pane, 'a different screen');
    });
    expect(await news(pane)).toEqual(['echo unread']);
    await until(async () => expect(await news(agent.pane)).toEqual(['Missed']));
  });
});
