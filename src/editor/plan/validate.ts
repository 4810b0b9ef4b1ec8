import { EditorError } from '../editor-error.ts';
import { asArray, CONTENT, textsOf } from '../model/content.ts';
import { type FileEntry, isConversational, offsetsOf, parseLine, valueAt } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { type Change, changesBetween } from './effect.ts';
import type { Protection } from './protection.ts';

/** Checks the outcome of a plan, however it was arrived at. A clean also passes what it must not remove. */
export function validate(before: ParsedTranscript, after: ParsedTranscript, protection?: Protection): void {
  const changes = changesBetween(before.entries, after.entries);
  const harm =
    emptiesConversation(before, after) ??
    changes.map((change) => harmToLine(change, protection)).find(Boolean) ??
    splitsExchange(before, after) ??
    leavesDangling(before, after) ??
    strandsHistory(before, after);
  if (harm) throw new EditorError('unsafe_edit', `This edit would ${harm}. Nothing was written.`);
}

function emptiesConversation(before: ParsedTranscript, after: ParsedTranscript): string | undefined {
  const emptied = before.entries.some(isConversational) && !after.entries.some(isConversational);
  return emptied ? 'leave no conversation' : undefined;
}

function harmToLine({ old, now }: Change, protection?: Protection): string | undefined {
  if (!now) return protection?.mayRemove(old) === false ? `remove protected line ${old.line}` : undefined;
  if (now.malformed) return `leave line ${old.line} malformed`;
  const thinks = old.blocks.some(({ kind }) => kind === 'thinking');
  if (thinks && altersThinking(old, now, protection !== undefined)) return `alter the thinking on line ${old.line}`;
  if (protection && old.typed && wordsOf(old) !== wordsOf(now)) return `alter the prompt on line ${old.line}`;
  return undefined;
}

function splitsExchange(before: ParsedTranscript, after: ParsedTranscript): string | undefined {
  for (const [id, { calls, results }] of after.exchanges) {
    const old = before.exchanges.get(id);
    if (old?.calls.length && !calls.length) return `orphan the result on line ${results[0]?.entry.line}`;
    if (old?.results.length && !results.length) return `leave the call on line ${calls[0]?.entry.line} unanswered`;
  }
  return undefined;
}

function leavesDangling(before: ParsedTranscript, after: ParsedTranscript): string | undefined {
  const missingBefore = new Set(before.links.dangling.map(({ parent }) => parent));
  const dangling = after.links.dangling.find(({ parent }) => !missingBefore.has(parent));
  return dangling && `leave line ${dangling.line} without its parent`;
}

function strandsHistory(before: ParsedTranscript, after: ParsedTranscript): string | undefined {
  const reachedBefore = offsetsOf(before.history.filter(isConversational));
  for (const { offset } of after.history) reachedBefore.delete(offset);
  const stranded = after.entries.find(({ offset }) => reachedBefore.has(offset));
  return stranded && `cut line ${stranded.line} off from the conversation`;
}

/** Thinking is signed, so a block of it stays exactly as it is or, in a repair, goes whole. */
function altersThinking(old: FileEntry, now: FileEntry, mustStay: boolean): boolean {
  const [before, after] = [thinkingOf(old), thinkingOf(now)];
  return mustStay ? before.join() !== after.join() : after.some((block) => !before.includes(block));
}

function thinkingOf(entry: FileEntry): string[] {
  const blocks = asArray(contentOf(entry)).filter((_, index) => entry.blocks[index]?.kind === 'thinking');
  return blocks.map((block) => JSON.stringify(block));
}

function wordsOf(entry: FileEntry): string {
  return JSON.stringify(textsOf(contentOf(entry), CONTENT).map(({ text }) => text));
}

function contentOf({ bytes }: FileEntry): unknown {
  return valueAt(parseLine(bytes), CONTENT);
}
