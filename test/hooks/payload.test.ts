import { expect, test } from 'vitest';
import { hookMode, readPayload } from '../../src/hooks/payload.ts';
import { seededRandom } from '../support/random.ts';

const read = (name, fields = {}, mode = 'default') =>
  readPayload({ hook_event_name: name, session_id: 's1', transcript_path: '/t/s1.jsonl', ...fields }, mode, 'call');

test.each([
  ['SessionStart', { source: 'startup' }, 'session_start', 'Session started'],
  ['SessionStart', { source: 'clear' }, 'session_start', 'Conversation cleared'],
  ['SessionStart', { source: 'compact' }, 'compacted', 'Conversation compacted'],
  ['SessionEnd', { reason: 'logout' }, 'session_end', 'Session ended'],
  ['UserPromptSubmit', { prompt: 'fix\n\x1b[31mit' }, 'prompt', 'fix it'],
  ['UserPromptSubmit', { prompt: '<ide_selection>a.ts</ide_selection>\nfix it' }, 'prompt', 'fix it'],
  ['PermissionRequest', { tool_name: 'Bash' }, 'permission', 'Waiting for approval: Bash'],
  ['Notification', { message: 'Look', notification_type: 'permission_prompt' }, 'permission', 'Look'],
  ['Notification', { message: 'Look', notification_type: 'idle_prompt' }, 'idle', 'Look'],
  ['Notification', { message: 'Waiting for your input' }, 'idle', 'Waiting for your input'],
  ['Notification', { message: 'Use DB_PASSWORD=abc' }, 'notification', 'Use DB_PASSWORD=[redacted]'],
  ['Stop', {}, 'stop', 'Reply ready'],
  ['StopFailure', { last_assistant_message: 'API Error: 400' }, 'failure', 'API Error: 400'],
  ['Interrupt', { reason: 'stop' }, 'interrupt', 'Interrupted'],
  ['PreCompact', { trigger: 'auto' }, 'compacting', 'Compacting the conversation'],
  ['SubagentStop', { agent_type: 'Explore' }, 'subagent_stop', 'Subagent finished: Explore'],
  ['TaskCompleted', { task_subject: 'Ship' }, 'task_completed', 'Task completed: Ship'],
  ['PostToolUse', { tool_name: 'AskUserQuestion' }, 'tool_end', 'AskUserQuestion'],
])('%s %j is %s', (name, fields, type, text) => {
  expect(read(name, fields)).toMatchObject({ type, event: { text }, session: { id: 's1', path: '/t/s1.jsonl' } });
});

test('a compaction or a /clear is told once', () => {
  expect(read('SessionEnd', { reason: 'clear' })).toMatchObject({ type: 'session_end', event: undefined });
  expect(read('PostCompact')).toBeNull();
  expect(read('SubagentStop', { agent_id: 'a', agent_type: '' })).toBeNull();
});

test('only verbose mode reports every tool call', () => {
  const call = { tool_name: 'Bash', tool_use_id: 't1', agent_id: 'a' };
  expect(read('PostToolUseFailure', call)).toBeNull();
  expect(read('PostToolUseFailure', call, 'verbose')).toMatchObject({
    subagent: true,
    event: { tool: { id: 't1', name: 'Bash', failed: true } },
  });
});

test('off mode keeps the session and the prompt, and announces nothing', () => {
  const report = read('UserPromptSubmit', { prompt: 'go', prompt_id: 'p' }, 'off');
  expect(report).toMatchObject({ session: { id: 's1' }, prompt: { id: 'p', text: 'go' }, event: undefined });
  expect(read('Stop', {}, 'off').event).toBeUndefined();
});

test('a mode is read in any letter case, and an unknown one is the default', () => {
  const modes = [' Verbose', 'OFF', 'loud', undefined].map((PANELOG_HOOK_MODE) => hookMode({ PANELOG_HOOK_MODE }));
  expect(modes).toEqual(['verbose', 'off', 'default', 'default']);
});

test.each([{ prompt: '<task-notification>x</task-notification>' }, { prompt: 'go', agent_id: 'a' }, { prompt: 7 }])(
  "%j is not the user's prompt",
  (fields) => {
    expect(read('UserPromptSubmit', fields)).toMatchObject({ prompt: undefined, event: undefined });
  },
);

test.each(['', 'relative.jsonl', '/two\nlines', null])('the path %j is unknown', (path) => {
  expect(read('Stop', { transcript_path: path }).session).toEqual({ id: 's1' });
});

test.each(['', '../s1', 'a/b', 'x'.repeat(257), 7])('%j is no session id', (id) => {
  expect(read('Stop', { session_id: id }).session).toBeUndefined();
});

test('fields of any type give one short plain line', () => {
  const random = seededRandom(2);
  const names = ['SessionStart', 'UserPromptSubmit', 'Notification', 'StopFailure', 'PreToolUse', 'TaskCreated'];
  const fields = ['source', 'prompt', 'message', 'error', 'last_assistant_message', 'tool_name', 'task_subject'];
  const values = [null, 0, true, [], {}, '', 'constructor', 'a\x1b]0;b\x07\n', '🛒'.repeat(900)];
  for (let round = 0; round < 300; round++) {
    const payload = Object.fromEntries(fields.map((field) => [field, random.pick(values)]));
    const text = read(random.pick(names), payload, 'verbose').event?.text ?? '';
    expect(text).toMatch(/^\P{Cc}{0,500}$/u);
  }
});
