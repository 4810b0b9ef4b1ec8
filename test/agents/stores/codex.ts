import { join } from 'node:path';
import { appendLines, diffOf, iso } from './story.ts';

export const codex = {
  variable: 'CODEX_HOME',
  folder: '.codex',
  create(root, { id, cwd, time, header, segment }) {
    const path = join(
      root,
      'sessions/2026/03/01',
      `rollout-2026-03-01T10-00-00-${id}${segment ? `_${segment}` : ''}.jsonl`,
    );
    appendLines(path, [{ timestamp: iso(time), ordinal: 0, type: 'session_meta', payload: { id, cwd, ...header } }]);
    return path;
  },
  name: ({ root, id }, thread_name) => appendLines(join(root, 'session_index.jsonl'), [{ id, thread_name }]),
  tell({ path }, beat, time) {
    const stamp = (record) => ({ timestamp: iso(time), ordinal: time, ...record });
    appendLines(path, recordsOf(beat, `item_${time}`).map(stamp));
  },
};

function recordsOf(beat, id) {
  const item = (type, rest) => ({
    type: 'event_msg',
    payload: { type: 'item_completed', item: { type, id, ...rest } },
  });
  const model = (payload) => ({ type: 'response_item', payload });
  const message = (role, text) => model({ type: 'message', role, content: [{ text }] });
  const said = (text) => [message('user', text), item('UserMessage', { content: [{ text }] })];
  const scripted = (ran) => [
    model({ type: 'custom_tool_call', name: 'exec', call_id: `call_${id}`, input: 'await tools.run()' }),
    ran,
    model({ type: 'custom_tool_call_output', call_id: `call_${id}`, output: 'Script completed' }),
  ];
  if (beat.prompt) return said(beat.prompt);
  if (beat.reply) return [item('AgentMessage', { content: [{ text: beat.reply }] }), message('assistant', beat.reply)];
  if (beat.shell) {
    const command = ['/bin/bash', '-lc', beat.shell];
    return scripted(item('CommandExecution', { command, exit_code: beat.exit, aggregated_output: beat.output }));
  }
  if (beat.edit) {
    const unified_diff = ['@@ -1 +1,2 @@', ...diffOf(beat)].join('\n');
    return scripted(item('FileChange', { changes: { [beat.edit]: { type: 'update', unified_diff } } }));
  }
  if (beat.question) {
    const replies = JSON.stringify([{ question: beat.question, answer: beat.answer }]);
    return [
      model({ type: 'function_call', name: 'request_user_input_async', call_id: id, arguments: '{}' }),
      item('AgentMessage', { questions: [{ title: beat.question, options: beat.options }] }),
      ...said(`<send_user_message_question_reply>\n${replies}\n</send_user_message_question_reply>`),
    ];
  }
  return [message('user', `<environment_context>${beat.injected}</environment_context>`)];
}
