import type { Effect, Fault } from '../protocol/editor-reports.ts';
import { brokenServerCalls, invalidCalls, invalidResults, malformedBlocks, resultsNotFirst } from './faults/blocks.ts';
import { badStart, cycles, missingParents } from './faults/chain.ts';
import type { Check } from './faults/check.ts';
import { duplicateToolIds, invalidToolIds, lateResults, orphanedResults, unansweredCalls } from './faults/exchanges.ts';
import { duplicateUuids, malformedLines } from './faults/lines.ts';
import {
  imageDimensions,
  mislabelledMedia,
  oversizedImages,
  oversizedRequest,
  tooManyImages,
  tooManyPages,
  unreadableMedia,
} from './faults/media.ts';
import { emptyReplies } from './faults/messages.ts';
import { recordedRejections } from './faults/rejections.ts';
import { emptyTexts, loneSurrogates, unsignedThinking } from './faults/text.ts';
import type { ParsedTranscript } from './model/transcript.ts';
import { applyEdits } from './plan/edits.ts';
import { effectOf } from './plan/effect.ts';
import { finish, type Plan } from './plan/plan.ts';
import { settle } from './plan/settle.ts';

/** Whatever can save an entry comes before whatever would remove one. */
const CHECKS: Check[] = [
  duplicateUuids,
  oversizedImages,
  mislabelledMedia,
  missingParents,
  cycles,
  loneSurrogates,
  malformedBlocks,
  unreadableMedia,
  imageDimensions,
  tooManyImages,
  tooManyPages,
  oversizedRequest,
  invalidCalls,
  invalidResults,
  duplicateToolIds,
  invalidToolIds,
  emptyTexts,
  unsignedThinking,
  brokenServerCalls,
  emptyReplies,
  orphanedResults,
  unansweredCalls,
  lateResults,
  resultsNotFirst,
  badStart,
  recordedRejections,
];

/** Every fault, including those that only show once another is mended. A running agent may yet answer its latest calls. */
export function diagnose(transcript: ParsedTranscript, isRunning: boolean): Fault[] {
  const pending = new Set(isRunning ? transcript.latestReply().map(({ line }) => line) : []);
  return mend(transcript).faults.filter(({ kind, line }) => kind !== 'unanswered_call' || !pending.has(line));
}

export function planRepair(original: ParsedTranscript): Plan<Effect & { faults: Fault[] }> {
  const { legible, mended, faults } = mend(original);
  // What belongs to the conversation is known only once every line can be read.
  const result = finish(legible, mended);
  return { result, report: { ...effectOf(original, result), faults } };
}

function mend(original: ParsedTranscript): { legible: ParsedTranscript; mended: ParsedTranscript; faults: Fault[] } {
  // By line and message, since a fault with no fix is found again in every round.
  const faults = new Map<string, Fault>();
  const stepFor = (check: Check) => (transcript: ParsedTranscript) => {
    const diagnoses = check(transcript);
    for (const { edits: _, ...fault } of diagnoses) faults.set(`${fault.line} ${fault.message}`, fault);
    return diagnoses.some(({ fix }) => fix) ? applyEdits(transcript, diagnoses) : transcript;
  };
  const legible = stepFor(malformedLines)(original);
  const mended = settle(legible, CHECKS.map(stepFor));
  return { legible, mended, faults: [...faults.values()].sort((left, right) => left.line - right.line) };
}
