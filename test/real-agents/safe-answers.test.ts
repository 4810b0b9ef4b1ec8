import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { act, questionOf } from '../control/support.ts';
import { BASH } from '../support/sandbox.ts';
import { rigFor } from './rig.ts';

const ALLOWED = { '@panelog-allow-input': 'on' };
const LONG = Array.from({ length: 60 }, (_, index) => `echo line-${index + 1} >> long.txt`).join('\n');
const ROWS = Array.from({ length: 60 }, (_, index) => `row ${index + 1}`).join('\n');
const edit = { file: 'rows.txt', before: ROWS, after: ROWS.toUpperCase() };
const scenario = {
  files: { 'rows.txt': `${ROWS}\n` },
  turns: [
    { prompt: 'Make two files', steps: [{ shell: 'touch first.txt' }, { shell: 'touch second.txt' }] },
    { prompt: 'One file will do', steps: [{ text: 'Then I stop.' }] },
    { prompt: 'Write the long one', steps: [{ shell: LONG }] },
    { prompt: 'Shout the rows', steps: [{ read: 'rows.txt' }, { edit }] },
    {
      prompt: 'Shout the first row',
      steps: [{ read: 'rows.txt' }, { edit: { ...edit, before: 'row 1\nrow 2', after: 'ROW 1\nrow 2' } }],
    },
    { prompt: 'Ask me', steps: [{ question: { text: 'Which shape?', options: ['Round', 'Square'] } }] },
  ],
};

test.each(AGENT_NAMES)('%s gets nothing but what was meant for it', async (agent) => {
  const rig = await rigFor(agent, scenario);
  const { box } = rig;
  const pane = await rig.launch({ height: 30, options: ALLOWED });
  await box.start();
  const send = (body) => act(box, pane, 'send', body);
  const hears = (text) => expect.poll(() => rig.model.heard.map((message) => message.text.trim())).toContainEqual(text);
  const idle = () => expect.poll(() => box.state(pane)).toMatchObject({ tool: agent, activity: 'idle' });
  async function prompt(text, policy = {}) {
    await idle();
    expect(await send({ text, no_question: true, ...policy })).toEqual({ status: 200, taken: true });
  }

  // What stands in the input box, and endings that its editor would take Enter for.
  for (const [if_typed, text, heard] of [
    ['replace', 'Look in C:\\', /(?<!tables )Look in C:\\$/],
    ['append', 'Thanks :+1', /Drop the old tables Thanks :\+1$/],
  ]) {
    await idle();
    await box.tmux('set-buffer', 'Drop the old tables', ';', 'paste-buffer', '-dp', '-t', pane);
    await box.shows(pane, 'Drop the old tables');
    const typed = 'Drop the old tables';
    expect(await send({ text, no_question: true })).toMatchObject({ status: 409, code: 'already_typed', typed });
    await prompt(text, { if_typed, typed });
    await hears(expect.stringMatching(heard));
  }

  // The first request is allowed at the desk, and the second refused in words.
  await prompt('Make two files');
  const first = await questionOf(box, pane, 'first.txt');
  await rig.allow(pane);
  const second = await questionOf(box, pane, 'second.txt');
  for (const address of [{ question: first.id }, { no_question: true }]) {
    expect(await send({ keys: ['Enter'], ...address })).toMatchObject({ status: 409, code: 'question_changed' });
  }
  expect(second.words).toBe('refusal');
  expect(await send({ text: 'One file will do', question: second.id })).toEqual({ status: 200, taken: true });
  await hears(expect.stringContaining('One file will do'));
  expect(existsSync(join(rig.project, 'second.txt'))).toBe(false);
  await expect.poll(async () => (await box.texts(pane, 'answer')).at(-1)).toMatch(/^(No|Reject)\b/);

  // A command and a diff that are taller than the pane.
  for (const [request, whole] of [
    ['Write the long one', LONG],
    ['Shout the rows', /-row 1\n.*-row 60\n\+ROW 1\n.*\+ROW 60/s],
  ]) {
    await prompt(request);
    await expect.poll(async () => (await box.state(pane)).question?.detail).toMatch(whole);
    const { id, options, incomplete } = await questionOf(box, pane);
    expect(incomplete).toBeUndefined();
    const option = options.findIndex((label) => /^(No|Reject)\b/.test(label));
    expect(await send({ question: id, option })).toEqual({ status: 200, taken: true });
  }

  await prompt('Ask me');
  const shape = await questionOf(box, pane, 'Which shape?');
  // Two of them show no descriptions.
  if (agent !== 'codex' && agent !== 'copilot')
    expect(shape.descriptions.slice(0, 2)).toEqual(['Go with Round', 'Go with Square']);
  expect(await send({ question: shape.id, text: 'A spiral' })).toEqual({ status: 200, taken: true });
  await hears(expect.stringContaining('A spiral'));
});

test.each(AGENT_NAMES)('what is refused at the desk of %s is never logged as allowed', async (agent) => {
  const rig = await rigFor(agent, scenario);
  const { box } = rig;
  const pane = await rig.launch();
  await box.start();
  // Qwen Code's only sign of a refusal is at the top of the call, which may be out of sight.
  const refusal = agent === 'qwen' ? /^No\b|not seen/ : /^(No|Reject)\b/;
  const requests = ['Write the long one', 'Shout the first row', 'Shout the rows'];
  for (const [index, request] of requests.entries()) {
    await expect.poll(() => box.state(pane)).toMatchObject({ tool: agent, activity: 'idle' });
    await rig.submit(pane, request);
    await questionOf(box, pane);
    await rig.deny(pane);
    await expect.poll(() => box.texts(pane, 'answer')).toEqual(Array(index + 1).fill(expect.stringMatching(refusal)));
  }
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
  expect(await box.texts(pane, 'question')).toHaveLength(requests.length);
  expect(await box.texts(pane, 'answer')).toEqual(requests.map(() => expect.stringMatching(refusal)));
});

test.each(AGENT_NAMES)('%s waits at a request in a short pane, and text does not allow it', async (agent) => {
  const rig = await rigFor(agent, scenario);
  const { box } = rig;
  const pane = await rig.launch({ options: ALLOWED });
  await box.tmux('resize-window', '-t', pane, '-y', '12');
  await box.start();
  await rig.submit(pane, 'Write the long one');
  await questionOf(box, pane);
  expect(await act(box, pane, 'send', { text: 'Go on', no_question: true })).toMatchObject({
    code: 'question_changed',
  });
  expect(existsSync(join(rig.project, 'long.txt'))).toBe(false);
});

// opencode starts without any menu.
test.each([
  ['claude', '', /Trust this folder/],
  ['codex', '', /Trust this folder/],
  ['gemini', 'env -u GEMINI_API_KEY HOME=$PWD', /Do you trust/],
  ['qwen', 'env -u OPENAI_API_KEY HOME=$PWD', /Connect a Provider/],
  ['kimi', '', /Trust this folder/],
  ['copilot', '', /Do you trust/],
  ['pi', 'mkdir -p .pi/extensions; echo "export default () => {}" > .pi/extensions/a.js;', /Trust project folder/],
])('%s stops at a question before it starts, which text does not answer', async (agent, prefix, asked) => {
  const { box } = await rigFor(agent, { turns: [] });
  const folder = join(box.folder, 'unknown');
  mkdirSync(join(folder, '.codex'), { recursive: true });
  writeFileSync(join(folder, '.codex/config.toml'), 'model_verbosity = "low"\n');
  await box.run('git', ['init', '-q', folder]);
  const pane = await box.pane(BASH, { width: 100, height: 30, options: ALLOWED });
  await box.start();
  await box.type(pane, `cd ${shellQuote(folder)}; ${prefix} ${agent}`);

  const { id } = await questionOf(box, pane, asked);
  expect(await box.panelog(['send', pane, '--text', 'hello'])).toMatchObject({ exitCode: 1 });
  expect(await act(box, pane, 'send', { text: 'hello', question: id })).toMatchObject({ code: 'no_text' });
  expect(await box.state(pane)).toMatchObject({ tool: agent, activity: 'waiting', question: { id, words: 'none' } });
});
