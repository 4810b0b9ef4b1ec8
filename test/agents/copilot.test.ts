import { utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { agentNamed } from '../../src/agents/registry.ts';
import { readAgentScreen } from '../../src/screen/agent/read.ts';
import { screenOf } from '../screen/agent/draw.ts';
import { workspaceOf } from './stores/copilot.ts';
import { converse } from './stores/index.ts';
import { appendLines, START, writeFile } from './stores/story.ts';
import { linesOf, opened } from './support.ts';

const agent = agentNamed('copilot');
const RULE = '─'.repeat(60);
const form = (...rows) =>
  readAgentScreen(screenOf([RULE, ' Copilot needs information.', ...rows, RULE], { width: 60 }), agent.markers).dialog;

test('a pane is bound by the lock that its process holds, or with several by its title', async () => {
  const { home, conversation: first } = opened('copilot', { title: 'Spoons' });
  const second = converse('copilot', home, { title: 'Forks' });
  const process = { agent, pids: [4_000_000], args: [], startedAt: Date.now(), env: { HOME: home } };
  const bind = (title) => agent.store.bind({ process, cwd: '/', title, rows: [], prompts: [], taken: new Set() });
  const lockOf = ({ path }) => join(dirname(path), 'inuse.4000000.lock');

  writeFile(lockOf(first), '');
  expect(await bind('GitHub Copilot')).toMatchObject({ id: first.id, path: first.path });
  writeFile(lockOf(second), '');
  expect(await bind('Forks - GitHub Copilot')).toMatchObject({ id: second.id });
  expect(await bind('GitHub Copilot')).toBeNull();

  for (const conversation of [first, second]) utimesSync(lockOf(conversation), START / 1000, START / 1000);
  expect(await bind('Forks - GitHub Copilot')).toBeNull();
});

test.each([
  ["'It''s: tea'", "It's: tea"],
  ['"Tab\\there"', 'Tab here'],
  ['|-\n  Two\n\n  lines', 'Two lines'],
  ['A long one\r\n  folded', 'A long one folded'],
])('the name %j is read as YAML', async (name, title) => {
  const { home, path } = opened('copilot');
  writeFile(workspaceOf(path), `cwd: /srv/tea\nname: ${name}\nuser_named: true\n`);
  expect(await agent.store.list(['/srv/tea'], { HOME: home })).toMatchObject([{ title }]);
});

test('a subagent, autopilot and the status line are left out, and an interrupted call stops running', async () => {
  const { path, transcript } = opened('copilot', { beats: [] });
  const start = (toolName, given) => ({ type: 'tool.execution_start', data: { toolName, arguments: given } });
  appendLines(path, [
    { type: 'assistant.message', agentId: 'explorer', data: { content: 'Found it' } },
    { type: 'user.message', data: { content: 'Carry on', isAutopilotContinuation: true } },
    start('report_intent', { intent: 'Brewing' }),
    start('create', { path: 'tea.txt', file_text: 'Assam' }),
    { type: 'abort', data: {} },
    { type: 'session.error', data: { message: 'Overloaded' } },
  ]);
  const entries = await transcript.tail(10);
  expect(linesOf(entries)).toEqual(['tool: Write tea.txt', 'notice: Interrupted', 'error: Overloaded']);
  expect(entries[0].meta).toMatchObject({ failed: true });
});

test('a form with only a text field is a question that takes words', () => {
  const field = [` ${RULE.slice(2)}`, ' ❯ Ann▮', ` ${RULE.slice(2)}`];
  expect(form(' Your name?', '', ' who', ...field, '', ' enter accept · esc cancel')).toMatchObject({
    text: 'Your name?\nwho',
    options: [],
    words: { field: { typed: 'Ann' } },
  });
});

test('the options of a multiple choice are ticked one by one, and sent by a last one', () => {
  const extras = (...rows) => form(' Extras?', '', ...rows, '', ' ↑/↓ select · space toggle▮');
  expect(extras(' ❯ ✓ Honey', '   • Lemon', '   • Other (type your answer)')).toMatchObject({
    options: ['✔ Honey', 'Lemon', 'Other (type your answer)', 'Submit'],
    keys: [['Space'], ['Down', 'Space'], ['Down', 'Down', 'Enter'], ['Enter']],
  });
  expect(extras('   ✓ Honey', ' ❯ • Other (type your answer below)').keys.at(-1)).toEqual(['Up', 'Enter']);
  expect(extras(' ❯ Honey', '   Lemon').options).toEqual(['Honey', 'Lemon']);
});

test('the tabs above the conversation and the time beside a prompt are not part of it', () => {
  const box = [' ~/tea', RULE, '❯ ▮', RULE, ' ← open sidebar'];
  const queued = [' ❯ And milk        16:01', '   └ [pending · ↑ recall]', ''];
  const rows = [' [Current]  Sessions   Issues', '', '   cut off', '', ' ❯ Boil it        16:00', ...queued, ...box];
  expect(readAgentScreen(screenOf(rows), agent.markers).blocks).toMatchObject([
    { kind: 'cut', text: 'cut off' },
    { kind: 'prompt', text: 'Boil it' },
    { kind: 'other' },
  ]);
});
