import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listConversations } from '../../src/agents/conversations.ts';
import { sha256 } from '../../src/state/sha256.ts';
import { converse, STORES } from './stores/index.ts';
import { runSql } from './stores/opencode.ts';
import { appendLines, iso, START, writeFile } from './stores/story.ts';
import { linesOf, opened, readerOf } from './support.ts';

const user = (content, rest) => ({ type: 'user', message: { content }, ...rest });
const bash = (id) => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', id, name: 'Bash', input: { command: id } }] },
});
const result = (id) => user([{ type: 'tool_result', tool_use_id: id, content: `from ${id}` }]);
const event = (type, rest) => ({ type: 'event_msg', payload: { type, ...rest } });
const modelItem = (type, rest) => ({ type: 'response_item', payload: { type, ...rest } });

async function entriesOf(agent, records) {
  const { path, transcript } = opened(agent, { beats: [] });
  appendLines(path, records);
  return transcript.tail(100);
}

test('Claude Code: parallel calls get their own results, and an interrupted one stops running', async () => {
  const interruption = user([{ type: 'text', text: '[Request interrupted by user for tool use]' }]);
  const entries = await entriesOf('claude', [bash('a'), bash('b'), bash('c'), result('b'), result('a'), interruption]);
  expect(entries.map(({ meta }) => meta)).toEqual([
    { tool: 'Bash', exit_code: 0, lines: 1, preview: 'from a' },
    { tool: 'Bash', exit_code: 0, lines: 1, preview: 'from b' },
    { tool: 'Bash', failed: true },
    { reason: 'interrupted' },
  ]);
});

test('Claude Code: a call far from its result is revised by it, on a page and while following', async () => {
  const { conversation, path, transcript } = opened('claude', { beats: [] });
  appendLines(path, [bash('slow')]);
  conversation.tell(...Array(20).fill({ reply: 'Waiting. '.repeat(5000) }));
  const [slow, next] = await transcript.tail(100);
  expect(slow.meta.running).toBe(true);

  appendLines(path, [result('slow')]);
  const ended = [{ ...slow, meta: { tool: 'Bash', exit_code: 0, lines: 1, preview: 'from slow' } }];
  expect(await transcript.advance()).toEqual(ended);
  expect(await transcript.before(next.position, 5)).toEqual(ended);
});

test('Claude Code: queued prompts, pastes, slash commands, shell mode, errors and compaction', async () => {
  const entries = await entriesOf('claude', [
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'And this' } },
    { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'task-notification', prompt: 'Done' } },
    user('<pasted_content id="1">\nA trace\n</pasted_content id="1">'),
    user(
      '<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>',
    ),
    user('<command-name>/clear</command-name>'),
    user('<local-command-stdout>Cleared</local-command-stdout>'),
    user('<bash-input>ls</bash-input>'),
    user('<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>'),
    user('<b>Is</b> this <task-notification> a tag?'),
    user([
      { type: 'image', source: { data: 'A'.repeat(3_000_000) } },
      { type: 'text', text: 'Look' },
    ]),
    { type: 'assistant', isApiErrorMessage: true, message: { content: [{ type: 'text', text: 'Overloaded' }] } },
    { type: 'system', subtype: 'compact_boundary' },
  ]);
  expect(linesOf(entries)).toEqual([
    'prompt: And this',
    'prompt: A trace',
    'prompt: /review 12',
    'notice: /clear',
    'tool: $ ls',
    'prompt: <b>Is</b> this <task-notification> a tag?',
    'prompt: Look',
    'error: Overloaded',
    'notice: Conversation compacted',
  ]);
});

test('Claude Code: words that follow a hook’s output are a prompt, and its output alone is none', async () => {
  const entries = await entriesOf('claude', [
    user('<user-prompt-submit-hook>A rule</user-prompt-submit-hook>'),
    user('<user-prompt-submit-hook>A rule</user-prompt-submit-hook>\nFix it'),
    user('<local-command-caveat>Ignore this</local-command-caveat>\n<local-command-stdout>Done</local-command-stdout>'),
    user('<system-reminder>A rule</system-reminder>\n<command-name>/clear</command-name>'),
  ]);
  expect(linesOf(entries)).toEqual(['prompt: Fix it', 'notice: /clear']);
});

test('pi: a question that was cancelled says so', async () => {
  const call = { type: 'toolCall', id: 'a', name: 'question', arguments: { question: 'Tea?', options: ['Yes'] } };
  const entries = await entriesOf('pi', [
    { type: 'message', message: { role: 'assistant', content: [call] } },
    {
      type: 'message',
      message: { role: 'toolResult', toolCallId: 'a', content: 'User cancelled', details: { answer: null } },
    },
  ]);
  expect(linesOf(entries)).toEqual(['question: Tea?', 'answer: User cancelled']);
});

test('Codex: a fork reads on into its parent, up to where it left', async () => {
  const { home, conversation: parent } = opened('codex', { beats: [{ prompt: 'One' }, { reply: 'Two' }] });
  const header = { history_base: { thread_id: parent.id, end_ordinal_exclusive: parent.time + 1 } };
  const fork = readerOf(converse('codex', home, { header, time: parent.time, beats: [{ prompt: 'Forked' }] }));
  parent.tell({ prompt: 'Only in the parent' });

  expect(linesOf(await fork.tail(10))).toEqual(['prompt: One', 'reply: Two', 'prompt: Forked']);
  const [last] = await fork.tail(1);
  expect(linesOf(await fork.before(last.position, 10))).toEqual(['prompt: One', 'reply: Two']);
});

test('Codex: the older format gives each message once, and a patch one entry a file', async () => {
  const patch = '*** Begin Patch\n*** Add File: a.txt\n+one\n*** Update File: b.txt\n@@\n-two\n+2\n*** End Patch';
  const turn = [
    modelItem('message', { role: 'user', content: [{ text: 'Again' }] }),
    event('user_message', { message: 'Again' }),
    event('agent_message', { message: 'Done' }),
    modelItem('message', { role: 'assistant', content: [{ text: 'Done' }] }),
  ];
  const entries = await entriesOf('codex', [
    ...turn,
    ...turn,
    modelItem('function_call', { name: 'shell', call_id: 'c1', arguments: '{"command":["ls","my dir"]}' }),
    modelItem('function_call_output', { call_id: 'c1', output: 'Exit code: 2\nOutput:\nExit code: 9' }),
    modelItem('custom_tool_call', { name: 'apply_patch', call_id: 'c2', input: patch }),
    event('patch_apply_end', { call_id: 'c2', changes: { '/srv/a.txt': { type: 'add', content: 'one' } } }),
    modelItem('custom_tool_call_output', { call_id: 'c2', output: '{"output":"","metadata":{"exit_code":0}}' }),
    modelItem('custom_tool_call', { name: 'exec', call_id: 'c3', input: 'tools.exec_command({"cmd":"rm \\"x\\""})' }),
    modelItem('custom_tool_call_output', { call_id: 'c3', output: 'aborted by user' }),
  ]);
  expect(entries).toMatchObject([
    ...['Again', 'Done', 'Again', 'Done'].map((text) => ({ text })),
    { text: "$ ls 'my dir'", meta: { exit_code: 2, preview: 'Exit code: 9' } },
    { file: { path: 'a.txt', added: 1, removed: 0 } },
    { file: { path: 'b.txt', added: 1, removed: 1 } },
    { text: '$ rm "x"', meta: { failed: true } },
  ]);
});

test('opencode: a row that changes revises its entry, and one that is removed rewrites the history', async () => {
  const { conversation, path, transcript } = opened('opencode', { beats: [{ shell: 'make', unfinished: true }] });
  const [running] = await transcript.tail(10);
  expect(running.meta.running).toBe(true);

  STORES.opencode.tell(conversation, { shell: 'make', output: '', exit: 0 }, conversation.time);
  expect(await transcript.advance()).toEqual([{ ...running, meta: { tool: 'bash', exit_code: 0 } }]);
  runSql(path, 'DELETE FROM message');
  expect(await transcript.advance()).toBe('rewritten');
});

test('opencode: reading leaves the database and its log as they were', async () => {
  const { home, transcript } = opened('opencode');
  const contents = () => transcript.paths.map((path) => readFileSync(path).toString('base64'));
  const before = contents();
  await transcript.tail(10);
  await listConversations(['/srv/tea'], { HOME: home });
  expect(contents()).toEqual(before);
});

test('Gemini CLI: an older one-document conversation is listed and read, also when cut short', async () => {
  const { home } = opened('gemini', { beats: [] });
  const path = join(home, '.gemini/tmp', sha256('/srv/old'), 'chats/session-1.json');
  const messages = [
    { id: '1', type: 'user', content: 'Hello' },
    { id: '2', type: 'gemini', content: 'Good morning' },
  ];
  const text = JSON.stringify({ sessionId: 'old', lastUpdated: iso(START), messages }, null, 2);
  const read = async () => linesOf(await readerOf({ agent: 'gemini', path }).tail(10));

  writeFile(path, text);
  expect(await read()).toEqual(['prompt: Hello', 'reply: Good morning']);
  writeFile(path, text.slice(0, -20));
  expect(await read()).toEqual(['prompt: Hello']);
  const { conversations } = await listConversations(['/srv/old'], { HOME: home });
  expect(conversations).toEqual([{ agent: 'gemini', id: 'old', last_used: START, title: 'Hello' }]);
});
