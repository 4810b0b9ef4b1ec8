import { join } from 'node:path';
import { appendLines, diffOf, iso, questionsOf } from './story.ts';

export const claude = {
  variable: 'CLAUDE_CONFIG_DIR',
  folder: '.claude',
  create: (root, { id, cwd }) => join(root, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`),
  name: ({ path }, customTitle) => appendLines(path, [{ type: 'custom-title', customTitle }]),
  tell({ path, cwd }, beat, time) {
    const stamp = (record, index) => ({ uuid: `u${time}-${index}`, timestamp: iso(time), cwd, ...record });
    appendLines(path, recordsOf(beat, `toolu_${time}`).map(stamp));
  },
};

function recordsOf(beat, id) {
  const user = (content, rest) => ({ type: 'user', message: { role: 'user', content }, ...rest });
  const assistant = (block) => ({ type: 'assistant', message: { role: 'assistant', content: [block] } });
  const call = (name, input, result, toolUseResult) => [
    assistant({ type: 'tool_use', id, name, input }),
    user([{ type: 'tool_result', tool_use_id: id, ...result }], { toolUseResult }),
  ];
  if (beat.prompt) return [user(beat.prompt, { origin: { kind: 'human' } })];
  if (beat.reply)
    return [assistant({ type: 'thinking', thinking: 'Hm.' }), assistant({ type: 'text', text: beat.reply })];
  if (beat.shell) {
    const content = beat.exit ? `Exit code ${beat.exit}\n${beat.output}` : beat.output;
    return call('Bash', { command: beat.shell }, { content, is_error: beat.exit > 0 });
  }
  if (beat.edit) {
    const structuredPatch = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 2, lines: diffOf(beat) }];
    const input = { file_path: beat.edit, old_string: beat.before, new_string: beat.after };
    return call('Edit', input, { content: 'Updated.' }, { structuredPatch });
  }
  if (beat.question) {
    const questions = questionsOf(beat);
    const answers = { [beat.question]: beat.answer };
    return call('AskUserQuestion', { questions }, { content: 'Answered.' }, { questions, answers });
  }
  return [
    user(beat.injected, { isMeta: true }),
    user(beat.injected, { isSidechain: true }),
    user(beat.injected, { isCompactSummary: true }),
    user(beat.injected, { origin: { kind: 'task-notification' } }),
    user(`<task-notification>${beat.injected}</task-notification>`),
    user(`<system-reminder>${beat.injected}</system-reminder>`),
  ];
}
