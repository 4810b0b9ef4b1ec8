import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { kimi } from './kimi.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { qwen } from './qwen.ts';
import { START, STORY } from './story.ts';

export const STORES = { claude, codex, opencode, gemini, qwen, kimi, copilot, pi };

/** Writes a conversation into an agent's store under `home`, as the agent would. `tell` carries it on. */
export function converse(agent, home, options = {}) {
  const store = STORES[agent];
  const { cwd = '/srv/tea', beats = STORY, title, root = join(home, store.folder), header, segment } = options;
  const id = options.id ?? `${{ kimi: 'session_', opencode: 'ses_' }[agent] ?? ''}${randomUUID()}`;
  const time = options.time ?? START;
  const conversation = {
    ...{ agent, id, cwd, root, time },
    path: store.create(root, { id, cwd, time, header, segment }),
    tell(...more) {
      for (const beat of more) {
        conversation.time += 1000;
        store.tell(conversation, beat, conversation.time);
      }
    },
  };
  conversation.tell(...beats);
  if (title) store.name(conversation, title);
  return conversation;
}
