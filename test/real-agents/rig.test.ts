import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { rigFor } from './rig.ts';

const scenario = {
  files: { 'greeting.txt': 'hello\n' },
  turns: [
    {
      prompt: 'Try every kind of step',
      steps: [
        { text: 'Reading first.', read: 'greeting.txt' },
        { edit: { file: 'greeting.txt', before: 'hello', after: 'goodbye' } },
        { shell: 'cp greeting.txt copy.txt' },
        { question: { text: 'Which colour?', options: ['Amber', 'Teal', 'Plum'] } },
        { text: 'Every step was taken.' },
      ],
    },
  ],
};

// When this fails after an agent's version is raised, the rig is out of date rather than panelog.
test.each(AGENT_NAMES)('the scripted model drives %s through every kind of step', async (agent) => {
  const rig = await rigFor(agent, scenario);
  const read = (file) => readFileSync(join(rig.project, file), 'utf8');
  const pane = await rig.launch();

  await rig.submit(pane, scenario.turns[0].prompt);
  await rig.allow(pane);
  await expect.poll(() => read('greeting.txt')).toBe('goodbye\n');
  await rig.box.shows(pane, 'cp greeting.txt');
  await rig.allow(pane);
  await expect.poll(() => read('copy.txt')).toBe('goodbye\n');
  await rig.choose(pane, 1);
  await rig.box.shows(pane, 'Every step was taken.');

  expect(rig.model.heard.slice(-2).map(({ text }) => text)).toContainEqual(expect.stringContaining('Teal'));
  await rig.quit(pane);
});
