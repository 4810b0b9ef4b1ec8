import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { appendLines, iso, writeFile } from './story.ts';

export const copilot = {
  variable: 'COPILOT_HOME',
  folder: '.copilot',
  create(root, { id, cwd, time }) {
    const path = join(root, 'session-state', id, 'events.jsonl');
    writeFile(workspaceOf(path), `id: ${id}\ncwd: ${cwd}\n`);
    appendLines(path, [{ type: 'session.start', data: { sessionId: id, context: { cwd } }, timestamp: iso(time) }]);
    return path;
  },
  name: ({ path }, name) => appendFileSync(workspaceOf(path), `name: ${JSON.stringify(name)}\n`),
  tell({ path }, beat, time) {
    const stamp = ([type, data], index) => ({ type, data, id: `e${time}-${index}`, timestamp: iso(time) });
    appendLines(path, eventsOf(beat).map(stamp));
  },
};

export function workspaceOf(path) {
  return join(dirname(path), 'workspace.yaml');
}

function eventsOf(beat) {
  const call = (toolName, given, content, rest) => [
    ['assistant.message', { content: '', toolRequests: [{ name: toolName }] }],
    ['tool.execution_start', { toolCallId: 'call_0', toolName, arguments: given }],
    ['tool.execution_complete', { toolCallId: 'call_0', success: true, result: { content }, ...rest }],
  ];
  if (beat.prompt) return [['user.message', { content: beat.prompt, transformedContent: 'With the time before it' }]];
  if (beat.reply) return [['assistant.message', { content: beat.reply, reasoningText: 'Hm.' }]];
  if (beat.shell) {
    const output = `${beat.output}\n<shellId: 0 completed with exit code ${beat.exit}>`;
    return call('bash', { command: beat.shell }, output, { shellExecution: { exitCode: beat.exit } });
  }
  if (beat.edit) return call('edit', { path: beat.edit, old_str: beat.before, new_str: beat.after }, 'Updated');
  if (beat.question) {
    const oneOf = beat.options.map((title) => ({ const: title.toLowerCase(), title }));
    const form = { message: beat.question, requestedSchema: { properties: { choice: { oneOf } } } };
    return call('ask_user', form, `User responded: ${beat.answer.toLowerCase()}`);
  }
  return [['user.message', { content: beat.injected, source: 'skill-tea' }]];
}
