import { expect, onTestFinished, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { startPushService } from '../support/push-service.ts';
import { rigFor } from './rig.ts';

const scenario = {
  title: 'Greeting',
  files: { 'greeting.txt': 'hello\n' },
  turns: [
    {
      prompt: 'Greet the pelican',
      steps: [
        { text: 'Reading first.', read: 'greeting.txt' },
        { edit: { file: 'greeting.txt', before: 'hello', after: 'goodbye' } },
        { text: 'The pelican has been greeted.' },
      ],
    },
  ],
};

test.each(AGENT_NAMES)('a turn of %s is notified, digested and found, each once', async (agent) => {
  const service = await startPushService();
  onTestFinished(() => service.close());
  // Drawn inline, a turn is in scrollback too. The rig cannot tell when an inline opencode is ready.
  const rig = await rigFor(agent, scenario, { fullScreen: agent === 'opencode' });
  const { box } = rig;
  const pane = await rig.launch();
  await box.start();
  await box.post('api/push/subscribe', service.subscription('/phone'));
  const heard = () => service.received.map(({ message }) => message.title.split(' ').at(-1));

  await rig.submit(pane, scenario.turns[0].prompt);
  await expect.poll(heard).toEqual(['waiting']);
  await rig.allow(pane);
  await expect.poll(heard).toEqual(['waiting', 'finished']);
  expect(service.received[1].message.body).toBe('The pelican has been greeted.');

  expect((await box.get('api/digest')).panes).toMatchObject([
    { need: 'finished', failures: [], files: [{ path: expect.stringMatching(/greeting.txt$/), added: 1, removed: 1 }] },
  ]);
  const { hits } = await box.get('api/search?q=pelican');
  expect(hits.map(({ text }) => text)).toEqual(['The pelican has been greeted.', 'Greet the pelican']);
});
