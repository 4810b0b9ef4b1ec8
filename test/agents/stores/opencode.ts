import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import { diffOf, questionsOf } from './story.ts';

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, title, time_updated, time_archived);
  CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created INTEGER, data);
  CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_created, data);
  CREATE INDEX IF NOT EXISTS part_message ON part (message_id, id);`;

const connections = new Map();

/** Each database stays open as it would in the running agent, so that its newest rows are only in the log. */
export function runSql(path, sql, ...values) {
  if (!connections.has(path)) {
    mkdirSync(dirname(path), { recursive: true });
    connections.set(path, new Database(path));
    connections.get(path).exec(`PRAGMA synchronous = OFF; ${SCHEMA}`);
  }
  connections.get(path).prepare(sql).run(values);
}

export const opencode = {
  variable: 'XDG_DATA_HOME',
  folder: '.local/share',
  create(root, { id, cwd, time }) {
    const path = join(root, 'opencode/opencode.db');
    runSql(path, 'INSERT INTO session VALUES (?, NULL, ?, ?, ?, NULL)', id, cwd, 'New session - 2026-03-01', time);
    return path;
  },
  name: ({ path, id }, title) => runSql(path, 'UPDATE session SET title = ? WHERE id = ?', title, id),
  tell({ path, id }, beat, time) {
    const role = beat.prompt || beat.injected ? 'user' : 'assistant';
    const message = JSON.stringify({ role, time: { created: time, completed: beat.unfinished ? undefined : time } });
    const part = JSON.stringify(partOf(beat, time));
    const key = `${id}_${time}`;
    runSql(path, 'INSERT OR REPLACE INTO message VALUES (?, ?, ?, ?)', `msg_${key}`, id, time, message);
    runSql(path, 'INSERT OR REPLACE INTO part VALUES (?, ?, ?, ?, ?)', `prt_${key}`, `msg_${key}`, id, time, part);
    runSql(path, 'UPDATE session SET time_updated = ? WHERE id = ?', time, id);
  },
};

function partOf(beat, time) {
  const status = beat.unfinished ? 'running' : 'completed';
  const tool = (name, input, rest) => ({
    type: 'tool',
    tool: name,
    state: { status, input, time: { start: time }, ...rest },
  });
  if (beat.shell) return tool('bash', { command: beat.shell }, { output: beat.output, metadata: { exit: beat.exit } });
  if (beat.edit) {
    const diff = ['--- a', '+++ b', '@@ -1 +1,2 @@', ...diffOf(beat)].join('\n');
    return tool('edit', { filePath: beat.edit, oldString: beat.before, newString: beat.after }, { metadata: { diff } });
  }
  if (beat.question)
    return tool('question', { questions: questionsOf(beat) }, { metadata: { answers: [[beat.answer]] } });
  return { type: 'text', text: beat.prompt ?? beat.reply ?? beat.injected, ...(beat.injected && { synthetic: true }) };
}
