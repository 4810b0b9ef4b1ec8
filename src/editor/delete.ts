import type { Effect } from '../protocol/editor-reports.ts';
import { EditorError } from './editor-error.ts';
import type { FileEntry } from './model/entry.ts';
import type { ParsedTranscript } from './model/transcript.ts';
import { applyEdits, removeBlock, removeEntry } from './plan/edits.ts';
import { effectOf } from './plan/effect.ts';
import { finish, type Plan } from './plan/plan.ts';

/** Each choice is a line number, a range of lines such as `12-20`, or a uuid. */
export function planDelete(original: ParsedTranscript, choices: string[]): Plan<Effect & { lines: number[] }> {
  const chosen = new Set(choices.flatMap((choice) => entriesChosenBy(choice, original)));
  const partners = [...chosen].flatMap((entry) => original.partnersOf(entry));
  // A half that a surviving duplicate still pairs with must stay.
  const leftAlone = partners.filter(({ block }) => original.otherHalves(block).every(({ entry }) => chosen.has(entry)));
  const edits = [...[...chosen].map(removeEntry), ...leftAlone.map(removeBlock)];
  const result = finish(original, applyEdits(original, [{ edits }]));
  const lines = [...new Set(edits.map(({ entry }) => entry.line))].sort((left, right) => left - right);
  return { result, report: { ...effectOf(original, result), lines } };
}

function entriesChosenBy(choice: string, { entries }: ParsedTranscript): FileEntry[] {
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(choice) ?? [];
  if (from === undefined) {
    const named = entries.filter(({ uuid }) => uuid?.toLowerCase() === choice.toLowerCase());
    if (named.length === 0) throw new EditorError('not_found', `No entry has the uuid "${choice}".`);
    return named;
  }
  const [first, last] = [Number(from), Number(to)];
  if (first < 1 || first > last || last > entries.length) {
    throw new EditorError('not_found', `"${choice}" is not within lines 1-${entries.length}.`);
  }
  return entries.slice(first - 1, last);
}
