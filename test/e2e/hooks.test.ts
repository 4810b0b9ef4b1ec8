import { mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { filesIn, storedText } from '../support/files.ts';
import { callHook, HOOK, paneEnv, payload, promptPayload, promptsOf, sessionOf, statePath } from '../support/hook.ts';
import { BASH, panePath, Sandbox, sandbox } from '../support/sandbox.ts';

/** A new pane, and a function that calls the hook as a program in it would. */
async function hookedPane(box, options = {}) {
  const pane = await box.pane(BASH, { options });
  const env = await paneEnv(box, pane);
  return { pane, env, call: (input, extra = {}) => callHook(box, { ...env, ...extra }, input) };
}

const inboxOf = (box) => readdirSync(statePath(box, 'inbox'));

describe('with the daemon running', () => {
  const box = new Sandbox();
  beforeAll(async () => {
    await box.pane('sh');
    await box.start();
  });
  afterAll(() => box.close());

  test('a prompt can be listed and opened, by route and by command', async () => {
    const { pane, call } = await hookedPane(box);
    await call(promptPayload('first\n  of two'));
    await call(promptPayload('deploy with API_TOKEN=hunter2'));

    const listed = await box.get(`${panePath(pane)}/prompts`);
    expect(listed.map(({ preview }) => preview)).toEqual(['deploy with API_TOKEN=[redacted]', 'first of two']);
    expect(await box.get(`${panePath(pane)}/prompts/${listed[0].id}`)).toMatchObject({ redacted: true });
    expect(JSON.parse((await box.panelog(['prompts', pane, '--json'])).stdout)).toEqual(listed);
    expect((await box.panelog(['prompts', pane, '--id', listed[1].id])).stdout).toBe('first\n  of two');
    expect((await box.panelog(['prompts', pane])).stdout).toMatch(/\d\d:\d\d {2}first of two$/);
    expect(storedText(box)).not.toContain('hunter2');

    expect((await box.request(`${panePath(pane)}/prompts/unknown`)).status).toBe(404);
    expect((await box.request('api/panes/999/prompts')).status).toBe(404);
    expect((await box.panelog(['prompts', pane, '--id', 'unknown'])).exitCode).toBe(1);
  });

  test('lifecycle events reach the feed, unless the mode is off', async () => {
    const { pane, call } = await hookedPane(box);
    await call(payload('TaskCreated', { task_subject: 'Unseen' }), { PANELOG_HOOK_MODE: 'off' });
    await call(payload('TaskCompleted', { task_subject: 'Ship' }));
    await expect
      .poll(() => box.events(pane, 'notice'))
      .toMatchObject([{ text: 'Task completed: Ship', source: 'hook', historical: false }]);
  });

  test('an agent that the pane’s agent starts does not take over', async () => {
    const { pane } = await hookedPane(box);
    const hook = (input) => `echo ${shellQuote(input)} > in; ${shellQuote(process.execPath, HOOK)} --agent gemini < in`;
    const nested = [payload('SessionStart', { session_id: 'guest' }), promptPayload('theirs', { session_id: 'guest' })];
    writeFileSync(join(box.home, 'guest'), `${nested.map(hook).join('\n')}\ntrue`);
    writeFileSync(join(box.home, 'host'), `${hook(payload('SessionStart'))}\nsh guest\necho finished`);

    await box.type(pane, 'sh host');
    await box.shows(pane, 'finished');
    expect(await promptsOf(box, pane)).toEqual([]);
    expect(sessionOf(box, pane)).toMatchObject({ id: 'first', agent: 'gemini' });
  });

  test('forget wipes a pane’s prompts, and later ones are recorded', async () => {
    const { pane, call } = await hookedPane(box);
    await call(promptPayload('a regrettable prompt'));
    expect(await promptsOf(box, pane)).toHaveLength(1);
    await box.panelog(['forget', pane]);
    expect(await promptsOf(box, pane)).toEqual([]);
    await expect.poll(() => storedText(box)).not.toContain('regrettable');

    await call(promptPayload('a better one'));
    expect(await promptsOf(box, pane)).toEqual(['a better one']);
  });

  test('an unwatched pane loses its prompts and gets no more', async () => {
    const { pane, call } = await hookedPane(box);
    await call(promptPayload('confidential at first'));
    expect(await promptsOf(box, pane)).toHaveLength(1);
    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'off');
    await call(promptPayload('confidential again'));
    await expect.poll(() => storedText(box)).not.toContain('confidential');
    expect((await box.request(`${panePath(pane)}/prompts`)).status).toBe(404);

    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'on');
    await expect.poll(() => storedText(box)).toContain('"hidden_panes":[]');
    await call(promptPayload('in the open'));
    expect(await promptsOf(box, pane)).toEqual(['in the open']);
  });

  test('a damaged call, and the loss of the inbox, stop nothing', async () => {
    const { pane, call } = await hookedPane(box);
    rmSync(statePath(box, 'inbox'), { recursive: true, maxRetries: 5 });
    await call(promptPayload('still heard'));
    writeFileSync(statePath(box, `inbox/${Date.now()}-a.5.keep.json`), '{"v":');
    await expect.poll(() => inboxOf(box)).toEqual([]);
    expect(await promptsOf(box, pane)).toEqual(['still heard']);
  });
});

test('calls wait for the daemon, and belong to one tmux server', async () => {
  const box = sandbox();
  const { pane, call } = await hookedPane(box);
  await call(payload('SessionStart', { transcript_path: '/first.jsonl' }));
  await call(promptPayload('while it was down'));
  await call(promptPayload('to an earlier server'), { TMUX: `${box.socket},1,0` });
  await box.start();
  expect(await promptsOf(box, pane)).toEqual(['while it was down']);
  expect(sessionOf(box, pane)).toMatchObject({ id: 'first', path: '/first.jsonl' });

  await box.panelog(['stop']);
  expect((await box.panelog(['prompts', pane])).stdout).toContain('while it was down');

  await box.tmux('kill-server');
  await expect.poll(() => box.pane().catch(String)).toBe(pane);
  await box.start();
  expect(await promptsOf(box, pane)).toEqual([]);
});

test('with recording off, no prompt is stored, even while the daemon is down', async () => {
  const box = sandbox();
  const { pane, call } = await hookedPane(box, { '@panelog-record-prompts': 'off' });
  await call(promptPayload('unrecorded before'));
  await box.start();
  expect(await promptsOf(box, pane)).toEqual([]);
  await box.panelog(['stop']);
  await call(promptPayload('unrecorded after'));
  expect(storedText(box)).not.toContain('unrecorded');
  expect(sessionOf(box, pane).id).toBe('first');
});

test('files of panes long gone are pruned or forgotten, and a corrupt record is told from a missing one', async () => {
  const box = sandbox();
  await box.pane();
  const server = await box.tmux('display', '-p', '#{pid}-#{start_time}');
  const ages = { '1-1/0.jsonl': 30, [`${server}/0.jsonl`]: 30, [`${server}/7.jsonl`]: 30, [`${server}/8.jsonl`]: 1 };
  for (const [name, days] of Object.entries({ ...ages, [`${server}/0.session.json`]: 0 })) {
    const path = statePath(box, `prompts/${name}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, 'junk');
    utimesSync(path, 0, Date.now() / 1000 - days * 86_400);
  }

  await box.start();
  expect(await promptsOf(box, '%0')).toEqual([]);
  expect(readdirSync(statePath(box, 'prompts'))).toEqual([server]);
  expect(readdirSync(statePath(box, `prompts/${server}`)).sort()).toEqual(['0.jsonl', '0.session.json', '8.jsonl']);
  expect(storedText(box).match(/session record of pane %\d+ is \w+/g)).toEqual([
    'session record of pane %0 is corrupt',
  ]);

  await box.panelog(['forget']);
  await expect.poll(() => filesIn(statePath(box, 'prompts'))).toEqual([]);
});
