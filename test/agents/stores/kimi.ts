import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { appendLines, questionsOf, writeFile } from './story.ts';

export const kimi = {
  variable: 'KIMI_CODE_HOME',
  folder: '.kimi-code',
  create(root, { id, cwd, time }) {
    const workspace = `wd_project_${createHash('sha256').update(cwd).digest('hex').slice(0, 12)}`;
    const path = join(root, 'sessions', workspace, id, 'agents/main/wire.jsonl');
    appendLines(path, [{ type: 'metadata', protocol_version: '1.5' }]);
    writeFile(statePath(path), { id, cwd, updatedAt: time });
    return path;
  },
  name: ({ path }, title) => updateState(path, (state) => ({ ...state, title })),
  tell({ path }, beat, time) {
    const stamp = (record) => ({ ...record, time });
    appendLines(path, recordsOf(beat).map(stamp));
    const prompted = beat.prompt && { title: beat.prompt, lastPrompt: beat.prompt };
    updateState(path, (state) => ({ ...prompted, ...state, updatedAt: time }));
  },
};

function statePath(wire) {
  return join(wire, '../../../state.json');
}

function updateState(wire, change) {
  writeFile(statePath(wire), change(JSON.parse(readFileSync(statePath(wire), 'utf8'))));
}

function recordsOf(beat) {
  const loop = (type, rest) => ({ type: 'context.append_loop_event', event: { type, ...rest } });
  const message = (text, kind) => ({
    type: 'context.append_message',
    message: { content: [{ text }], origin: { kind } },
  });
  const prompt = (text, kind) => [{ type: 'turn.prompt', input: [{ text }], origin: { kind } }, message(text, kind)];
  const call = (name, args, result) => [
    loop('tool.call', { toolCallId: `${name}:0`, name, args }),
    loop('tool.result', { toolCallId: `${name}:0`, result }),
  ];
  if (beat.prompt) return prompt(beat.prompt, 'user');
  if (beat.reply) return [loop('content.part', { part: { type: 'text', text: beat.reply } })];
  if (beat.shell) {
    const output = beat.exit ? `${beat.output}\nCommand failed with exit code: ${beat.exit}.` : beat.output;
    return call('Bash', { command: beat.shell }, { output, isError: beat.exit > 0 });
  }
  if (beat.edit) return call('Edit', { path: beat.edit, old_string: beat.before, new_string: beat.after }, {});
  if (beat.question) {
    const output = JSON.stringify({ answers: { [beat.question]: beat.answer } });
    return call('AskUserQuestion', { questions: questionsOf(beat) }, { output });
  }
  return prompt(beat.injected, 'injection');
}
