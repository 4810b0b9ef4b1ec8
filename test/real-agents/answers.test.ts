import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { act, questionOf } from '../control/support.ts';
import { rigFor } from './rig.ts';

const AWKWARD = '-v 日本語 #{pane_id} Enter\nthen make the first file, please?;';
const scenario = {
  turns: [
    { prompt: AWKWARD, steps: [{ shell: 'touch allowed.txt' }, { text: 'The first file is there.' }] },
    {
      prompt: 'Ask me something',
      steps: [{ question: { text: 'Which colour?', options: ['Amber', 'Teal', 'Plum'] } }, { text: 'Colour noted.' }],
    },
    { prompt: 'Ask me another', steps: [{ question: { text: 'Which shape?', options: ['Round', 'Square'] } }] },
    { prompt: 'Make the second file', steps: [{ shell: 'touch denied.txt' }] },
  ],
};

test.each(AGENT_NAMES)('%s takes text, allow, deny, a choice and an answer in words', async (agent) => {
  const rig = await rigFor(agent, scenario);
  const { box } = rig;
  const pane = await rig.launch({ height: 40, options: { '@panelog-allow-input': 'on' } });
  await box.start();
  const send = (body) => act(box, pane, 'send', body);
  const heard = () => rig.model.heard.map(({ text }) => text);

  async function prompt(text) {
    await expect.poll(() => box.state(pane)).toMatchObject({ tool: agent, activity: 'idle' });
    expect(await send({ text })).toEqual({ status: 200, taken: true });
  }
  async function answer(about, label) {
    const { id, options } = await questionOf(box, pane, about);
    const option = options.findIndex((text) => label.test(text));
    expect(await send({ question: id, option })).toEqual({ status: 200, taken: true });
    return id;
  }

  await prompt(AWKWARD);
  const first = await answer('allowed.txt', /^(Yes|Allow once|Approve once)/);
  await box.shows(pane, 'The first file is there.');
  expect(existsSync(join(rig.project, 'allowed.txt'))).toBe(true);
  expect(heard()).toContainEqual(expect.stringContaining(AWKWARD));

  await prompt('Ask me something');
  await answer('Which colour?', /^Plum/);
  await box.shows(pane, 'Colour noted.');
  expect(heard().slice(-2)).toContainEqual(expect.stringContaining('Plum'));

  // Codex has no option for this: its input box stays open under the question.
  await prompt('Ask me another');
  if (agent !== 'codex') await answer('Which shape?', /^(Type|Enter a custom|Other)/);
  const { id } = await questionOf(box, pane, 'Which shape?');
  expect(await send({ question: id, text: 'A spiral' })).toEqual({ status: 200, taken: true });
  await expect.poll(heard).toContainEqual(expect.stringContaining('A spiral'));

  await prompt('Make the second file');
  await questionOf(box, pane, 'denied.txt');
  expect(await send({ question: first, option: 0 })).toMatchObject({ status: 409, code: 'question_changed' });
  await answer('denied.txt', /^(No|Reject)\b/);
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
  expect(existsSync(join(rig.project, 'denied.txt'))).toBe(false);
});

test('Copilot CLI takes several options of a multiple choice', async () => {
  const question = { text: 'Which extras?', options: ['Honey', 'Lemon', 'Milk'], isMultiple: true };
  const rig = await rigFor('copilot', { turns: [{ prompt: 'Ask me', steps: [{ question }] }] });
  const { box } = rig;
  const pane = await rig.launch({ options: { '@panelog-allow-input': 'on' } });
  await box.start();
  await rig.submit(pane, 'Ask me');
  for (const label of ['Milk', 'Honey', 'Submit']) {
    const { id, options } = await questionOf(box, pane, question.text);
    const sent = await act(box, pane, 'send', { question: id, option: options.indexOf(label) });
    expect(sent).toEqual({ status: 200, taken: true });
  }
  await expect.poll(() => box.texts(pane, 'answer')).toEqual([expect.stringMatching(/^(Honey, Milk|Milk, Honey)$/)]);
});
