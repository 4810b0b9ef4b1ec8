import { statSync } from 'node:fs';
import type { Target } from '../../editor/editor.ts';
import { fileOfConversation, targetAt } from '../../editor/locate.ts';

const PATH_LIKE = /^\.{0,2}\/|\.jsonl$/;

/** A file, else a conversation's id, else a pane. */
export async function resolveTarget(name: string, socket: string): Promise<Target> {
  const isPath = PATH_LIKE.test(name) || statSync(name, { throwIfNoEntry: false })?.isFile();
  const file = isPath ? name : fileOfConversation(name.toLowerCase(), process.env);
  if (file) return targetAt(file, process.env);
  // Loaded late: what it takes to talk to tmux would slow down every edit of a file.
  const { targetInPane } = await import('./pane-target.ts');
  return targetInPane(name, socket);
}
