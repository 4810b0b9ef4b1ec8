import type { UnlistedCall } from '../agent.ts';
import { withFile } from '../store/files.ts';
import { TranscriptEnds } from '../store/transcript-ends.ts';
import { replacementDiff } from '../transcript/diffs.ts';

interface Interaction {
  type?: string;
  id?: string;
  request?: { display?: { command?: string; path?: string; before?: string; after?: string; content?: string } };
}

/** Kimi records a call only once it has been allowed. Until then, the request for approval has what it would do. */
export async function pendingApproval(path: string): Promise<UnlistedCall[]> {
  const last = await withFile(path, (file) =>
    new TranscriptEnds<Interaction>(file).last('"type":"interaction.re', (record) => record),
  );
  const { id, request } = last ?? {};
  if (last?.type !== 'interaction.request' || !id) return [];
  const { command, path: file, before = '', content, after = content } = request?.display ?? {};
  if (command) return [{ id, text: `$ ${command}` }];
  return file && after !== undefined ? [{ id, text: `Edit ${file}\n${replacementDiff(before, after)}` }] : [];
}
