import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claude } from '../agents/stores/claude.ts';
import { writeFile } from '../agents/stores/story.ts';
import { until } from './sandbox.ts';

/** Starts a silent program that passes for Claude Code. `tell` adds beats to the transcript that it is bound to. */
export async function boundAgent(box) {
  const conversation = { id: randomUUID(), cwd: box.home };
  const root = join(box.home, claude.folder);
  const path = claude.create(root, conversation);
  let time = 0;
  const tell = (...beats) => {
    for (const beat of beats) {
      time = Math.max(time + 1, Date.now());
      claude.tell({ ...conversation, path }, beat, time);
    }
  };
  const program = join(box.folder, conversation.id, 'claude');
  writeFile(path, '');
  writeFile(program, `echo "{\\"sessionId\\":\\"${conversation.id}\\"}" >"${root}/sessions/$$.json"; cat`);
  writeFile(join(root, 'sessions/.keep'), '');

  const pane = await box.pane(`exec sh '${program}'`);
  await until(async () => expect(await box.state(pane)).toMatchObject({ conversation: conversation.id }));
  return { pane, tell };
}
