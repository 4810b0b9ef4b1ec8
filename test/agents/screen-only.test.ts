import { expect, test, vi } from 'vitest';
import { listConversations } from '../../src/agents/conversations.ts';
import { AGENT_INFO, agentNamed } from '../../src/agents/registry.ts';
import { AgentFixture } from '../pane/agent/fixture.ts';
import { screenOf } from '../screen/agent/draw.ts';

vi.mock('../../src/agents/registered.ts', async (original) => {
  const markers = {
    agent: 'kettle',
    signature: /kettle is listening/,
    banner: /^Kettle v\d/,
    exitText: /^Goodbye/m,
    input: /^═+\n»(?<draft>.*)\n═+/gm,
    running: { footer: /boiling/ },
    indent: 2,
    blocks: [
      { kind: 'prompt', start: /^» / },
      { kind: 'reply', start: /^« / },
    ],
    dialogs: [],
    words: [],
  };
  return { ...(await original()), kettle: { name: 'kettle', label: 'Kettle', markers: [markers] } };
});

test.each([true, false])('an agent that is only markers has a status and a feed (remote: %s)', async (isRemote) => {
  const fixture = new AgentFixture();
  const pane = fixture.pane('claude', { isRemote });
  if (pane.process) pane.process.agent = agentNamed('kettle');
  const show = (footer, ...rows) => {
    pane.screen = screenOf(['Kettle v1', '', ...rows, '', '═════', '» ▮', '═════', `kettle is listening ${footer}`]);
    return pane.look();
  };

  expect(await show('')).toMatchObject({ tool: 'kettle', activity: 'idle' });
  expect(await show('boiling', '» Make tea')).toMatchObject({ activity: 'running' });
  expect(await show('', '» Make tea', '', '« It is ready.')).toMatchObject({ activity: 'idle', conversation: null });
  expect(pane.feed).toEqual(['prompt: Make tea', 'reply: It is ready.']);
  expect(AGENT_INFO).toContainEqual({ name: 'kettle', label: 'Kettle', capabilities: [] });
  expect(await listConversations(['/srv/tea'], { HOME: fixture.home })).toEqual({ conversations: [], left_out: [] });
});
