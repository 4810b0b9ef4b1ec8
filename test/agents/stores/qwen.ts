import { join } from 'node:path';
import { responseOf, shellReport } from './gemini.ts';
import { appendLines, iso, questionsOf } from './story.ts';

export const qwen = {
  variable: 'QWEN_HOME',
  folder: '.qwen',
  create: (root, { id, cwd }) => join(root, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), 'chats', `${id}.jsonl`),
  name: ({ path }, customTitle) =>
    appendLines(path, [{ type: 'system', subtype: 'custom_title', systemPayload: { customTitle } }]),
  tell({ path, cwd }, beat, time) {
    const stamp = (record, index) => ({ uuid: `u${time}-${index}`, timestamp: iso(time), cwd, ...record });
    appendLines(path, recordsOf(beat).map(stamp));
  },
};

function recordsOf(beat) {
  const record = (type, parts, rest) => ({ type, message: { parts }, ...rest });
  const call = (name, args, output, resultDisplay) => [
    record('assistant', [{ functionCall: { id: 'call_0', name, args } }]),
    record('tool_result', [responseOf(output)], {
      toolCallResult: { callId: 'call_0', status: 'success', resultDisplay },
    }),
  ];
  if (beat.prompt) return [record('user', [{ text: beat.prompt }, { text: 'A file.' }], { provenance: 'real_user' })];
  if (beat.reply) return [record('assistant', [{ text: 'Hm.', thought: true }, { text: beat.reply }])];
  if (beat.shell) return call('run_shell_command', { command: beat.shell }, shellReport(beat));
  if (beat.edit) return call('edit', { file_path: beat.edit, old_string: beat.before, new_string: beat.after }, 'Done');
  if (beat.question) {
    return call('ask_user_question', { questions: questionsOf(beat) }, 'Answered', {
      answers: [{ answer: beat.answer }],
    });
  }
  return [record('user', [{ text: beat.injected }], { provenance: 'goal_runtime' })];
}
