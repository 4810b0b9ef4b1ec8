import { join } from 'node:path';
import { appendLines, iso } from './story.ts';

export const pi = {
  variable: 'PI_CODING_AGENT_DIR',
  folder: '.pi/agent',
  create(root, { id, cwd, time }) {
    const path = join(root, 'sessions', `-${cwd.replaceAll('/', '-')}--`, `2026-03-01T10-00-00-000Z_${id}.jsonl`);
    appendLines(path, [{ type: 'session', version: 3, id, timestamp: iso(time), cwd }]);
    return path;
  },
  name: (conversation, name) => append(conversation, [{ type: 'session_info', name }], conversation.time),
  tell: (conversation, beat, time) => append(conversation, recordsOf(beat), time),
};

/** Each entry is the child of the conversation's `leaf`. */
function append(conversation, records, time) {
  const entries = records.map((record, index) => {
    const parentId = conversation.leaf ?? null;
    conversation.leaf = `${record.type}-${time}-${index}`;
    return { ...record, id: conversation.leaf, parentId, timestamp: iso(time) };
  });
  appendLines(conversation.path, entries);
}

function recordsOf(beat) {
  const message = (role, content, rest) => ({ type: 'message', message: { role, content, ...rest } });
  const call = (name, given, text, rest) => [
    message('assistant', [{ type: 'toolCall', id: 'call_0', name, arguments: given }]),
    message('toolResult', [{ text }], { toolCallId: 'call_0', ...rest }),
  ];
  if (beat.prompt) return [message('user', [{ text: beat.prompt }])];
  if (beat.reply) return [message('assistant', [{ type: 'thinking', thinking: 'Hm.' }, { text: beat.reply }])];
  if (beat.shell) {
    const failure = beat.exit ? `\n\nCommand exited with code ${beat.exit}` : '';
    return call('bash', { command: beat.shell }, beat.output + failure, { isError: beat.exit > 0 });
  }
  if (beat.edit)
    return call('edit', { path: beat.edit, edits: [{ oldText: beat.before, newText: beat.after }] }, 'Done');
  if (beat.question) {
    const given = { question: beat.question, options: beat.options.map((label) => ({ label })) };
    return call('question', given, 'User selected', { details: { answer: beat.answer } });
  }
  return [{ type: 'custom_message', content: beat.injected }];
}
