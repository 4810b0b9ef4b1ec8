import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { promptsOf, sessionOf } from '../support/hook.ts';
import { BASH, CLI } from '../support/sandbox.ts';
import { rigFor } from './rig.ts';

const PASTE = ['Explain this trace:', ...Array.from({ length: 15 }, (_, index) => `at step${index} (cart.js)`)];
const turn = (prompt, reply, ...before) => ({ prompt, steps: [...before, { text: reply }] });
const scenario = (nested = 'true') => ({
  turns: [
    turn('Say hello', 'Greetings.'),
    turn('Explain this trace', 'It is deep.'),
    turn('Start afresh', 'Clean slate.'),
    turn('Ask another agent', 'It has answered.', { shell: nested }),
    turn('Nested question', 'Nested answer.'),
  ],
});

async function ask(rig, pane, prompt, reply) {
  await rig.submit(pane, prompt);
  await rig.box.shows(pane, reply);
}

test.each([[[]], [['--settings', '{"env":{"GREETING":"mine"}}']]])(
  'panelog claude %j keeps the record and the prompts across /compact, /clear and --resume, unseen',
  async (args) => {
    const rig = await rigFor('claude', scenario(), { fullScreen: false });
    const { box } = rig;
    const pane = await box.pane(BASH, { width: 100, height: 40 });
    await box.start();
    await box.type(pane, `cd project; PS1='$ '; clear; node ${shellQuote(CLI, 'claude', ...args)}`);
    await rig.ready(pane);

    await ask(rig, pane, 'Say hello', 'Greetings.');
    await ask(rig, pane, PASTE.join('\n'), 'It is deep.');
    const first = sessionOf(box, pane);
    expect(readFileSync(first.path, 'utf8')).toContain('Say hello');

    await ask(rig, pane, '/compact', 'Compacted');
    expect(sessionOf(box, pane)).toMatchObject({ id: first.id, path: first.path, ended: false });
    await ask(rig, pane, '!echo "greeting is $GREETING."', args.length > 0 ? 'greeting is mine.' : 'greeting is .');
    expect(await box.tmux('capture-pane', '-p', '-S', '-', '-t', pane)).not.toMatch(/hook\b(?!s\/)/i);

    await rig.submit(pane, '/clear');
    await expect.poll(() => sessionOf(box, pane).id).not.toBe(first.id);
    await ask(rig, pane, 'Start afresh', 'Clean slate.');
    await expect.poll(async () => (await box.state(pane)).conversation).toBe(sessionOf(box, pane).id);
    await expect.poll(() => box.texts(pane, 'reply')).toContain('Clean slate.');

    expect(await promptsOf(box, pane)).toEqual(['Start afresh', PASTE.join(' '), 'Say hello']);
    const told = await box.texts(pane);
    expect(told.filter((text) => /compacted/i.test(text))).toHaveLength(1);
    expect(told.filter((text) => text === 'Say hello')).toHaveLength(1);
    expect(told.filter((text) => /clear(ed)?$/.test(text))).toHaveLength(1);
    expect(told.indexOf('Session started')).toSatisfy((index) => index >= 0 && index < told.indexOf('Say hello'));
    await rig.quit(pane);
    await expect.poll(() => sessionOf(box, pane).ended).toBe(true);

    await box.type(pane, `clear; node ${shellQuote(CLI, 'claude', '--resume', first.id, ...args)}`);
    await expect.poll(() => sessionOf(box, pane)).toMatchObject({ id: first.id, ended: false });
    await rig.ready(pane);
    await ask(rig, pane, 'Start afresh', 'Clean slate.');
    await expect
      .poll(() => promptsOf(box, pane))
      .toEqual(['Start afresh', 'Start afresh', PASTE.join(' '), 'Say hello']);
  },
);

const SETTINGS_FILES = {
  claude: '.claude/settings.json',
  gemini: '.gemini/settings.json',
  qwen: '.qwen/settings.json',
  kimi: '.kimi-code/config.toml',
};

async function pasteSnippet({ box, agent }) {
  const file = join(box.home, SETTINGS_FILES[agent]);
  const snippet = (await box.panelog(['hook', 'settings', agent])).stdout;
  if (file.endsWith('.toml')) return appendFileSync(file, `\n${snippet}\n`);
  const settings = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  writeFileSync(file, JSON.stringify({ ...settings, ...JSON.parse(snippet) }));
}

test.each(Object.keys(SETTINGS_FILES))('the snippet binds %s, and a nested run does not take over', async (agent) => {
  const rig = await rigFor(agent, scenario(`${agent} -p 'Nested question' > nested.txt`));
  const { box } = rig;
  await pasteSnippet(rig);
  const pane = await rig.launch();
  await box.start();

  await ask(rig, pane, 'Say hello', 'Greetings.');
  await expect.poll(() => sessionOf(box, pane)?.agent).toBe(agent);
  const { id } = sessionOf(box, pane);
  await expect.poll(async () => (await box.state(pane)).conversation).toBe(id);

  await rig.submit(pane, 'Ask another agent');
  await rig.allow(pane);
  await expect.poll(() => box.screen(pane), { timeout: 60_000 }).toContain('It has answered.');
  expect(readFileSync(join(rig.project, 'nested.txt'), 'utf8')).toContain('Nested answer.');
  await expect.poll(() => promptsOf(box, pane)).toEqual(['Ask another agent', 'Say hello']);
  expect(sessionOf(box, pane)).toMatchObject({ id, ended: false });
});

test.each(AGENT_NAMES)('without a hook, each prompt to %s is recorded once, across a restart', async (agent) => {
  const rig = await rigFor(agent, scenario());
  const { box } = rig;
  const pane = await rig.launch();
  await box.start();

  await ask(rig, pane, 'Say hello', 'Greetings.');
  await ask(rig, pane, 'Say hello', /Greetings\..*Greetings\./s);
  await expect.poll(() => promptsOf(box, pane)).toEqual(['Say hello', 'Say hello']);

  await box.panelog(['stop']);
  await box.start();
  await ask(rig, pane, 'Start afresh', 'Clean slate.');
  await expect.poll(() => promptsOf(box, pane)).toEqual(['Start afresh', 'Say hello', 'Say hello']);
});
