import { attempt } from '../../util/attempt.ts';
import type { UnlistedCall } from '../agent.ts';
import { withFile } from '../store/files.ts';
import { TranscriptEnds } from '../store/transcript-ends.ts';
import type { ModelItem } from './model-calls.ts';

const STRING = /(?<name>(?:"cmd"|\bcmd): ?)?(?<literal>"(?:[^"\\\n]|\\.)*"|`(?:[^`\\$]|\$(?!\{))*`)/g;
const PATCH_START = '*** Begin Patch';

/** While Codex waits for approval, its rollout has only the script that asks for it, with each command as a string. */
export async function pendingScriptCalls(path: string): Promise<UnlistedCall[]> {
  const item = await withFile(path, (file) =>
    new TranscriptEnds<{ payload?: ModelItem }>(file).last('"custom_tool_call', ({ payload }) => payload),
  );
  return item?.type === 'custom_tool_call' && item.name === 'exec' ? callsIn(item) : [];
}

function callsIn({ call_id, input = '' }: ModelItem): UnlistedCall[] {
  return [...input.matchAll(STRING)].flatMap(({ groups: { name, literal = '' } = {}, index, 0: whole }) => {
    const text: string | null = literal.startsWith('`') ? literal.slice(1, -1) : attempt(() => JSON.parse(literal));
    // A string that is joined to another is not all of the command.
    const isWhole = !/^\s*[+.]/.test(input.slice(index + whole.length));
    const id = `${call_id} ${index}`;
    if (!text || !isWhole) return [];
    if (name) return { id, text: `$ ${text}` };
    return text.startsWith(PATCH_START) ? { id, text } : [];
  });
}
