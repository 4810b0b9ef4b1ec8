import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { appendLines, iso, questionsOf, writeFile } from './story.ts';

export const gemini = {
  variable: 'GEMINI_CLI_HOME',
  folder: '.',
  create(root, { id, cwd, time }) {
    const project = join(root, '.gemini/tmp', `slug-${createHash('md5').update(cwd).digest('hex')}`);
    const path = join(project, 'chats', `session-2026-03-01T10-00-${id}.jsonl`);
    writeFile(join(project, '.project_root'), cwd);
    appendLines(path, [{ sessionId: id, startTime: iso(time), lastUpdated: iso(time), kind: 'main' }]);
    return path;
  },
  name: ({ path }, summary) => appendLines(path, [{ $set: { summary } }]),
  tell: ({ path }, beat, time) => appendLines(path, recordsOf(beat, `m${time}`, iso(time))),
};

function recordsOf(beat, id, timestamp) {
  const touch = { $set: { lastUpdated: timestamp } };
  const user = (text) => ({ id, timestamp, type: 'user', content: [{ text }] });
  const model = (rest) => ({ id, timestamp, type: 'gemini', model: 'scripted', content: '', ...rest });
  const call = (name, args, output) => [
    model({}),
    touch,
    model({ toolCalls: [{ id: 'call_0', name, args, status: 'scheduled' }] }),
    model({ toolCalls: [{ id: 'call_0', name, args, status: 'success', result: [responseOf(output)] }] }),
  ];
  if (beat.prompt) return [user(beat.prompt), touch];
  if (beat.reply) return [model({ content: beat.reply }), touch];
  if (beat.shell) return call('run_shell_command', { command: beat.shell }, shellReport(beat));
  if (beat.edit)
    return call('replace', { file_path: beat.edit, old_string: beat.before, new_string: beat.after }, 'Done');
  if (beat.question) {
    return call('ask_user', { questions: questionsOf(beat) }, JSON.stringify({ answers: { 0: beat.answer } }));
  }
  const copies = [user(beat.injected), model({ model: undefined, content: beat.injected })];
  return [user(`<session_context>${beat.injected}</session_context>`), touch, ...copies, { $patch: {} }];
}

export function responseOf(output) {
  return { functionResponse: { id: 'call_0', response: { output } } };
}

export function shellReport({ shell, output, exit }) {
  return `Command: ${shell}\nDirectory: (root)\nOutput: ${output}\nExit Code: ${exit}\nProcess Group PGID: 7`;
}
