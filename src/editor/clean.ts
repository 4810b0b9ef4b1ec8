import { type Effect, OPERATION_NAMES, type OperationName, type OperationReport } from '../protocol/editor-reports.ts';
import { EditorError } from './editor-error.ts';
import { sum } from './model/collections.ts';
import { ParsedTranscript } from './model/transcript.ts';
import { OPERATIONS } from './operations/index.ts';
import type { OutputLimits } from './operations/operation.ts';
import { isAllSidechain } from './operations/sidechains.ts';
import { mendLinks, rewritesFor } from './plan/edits.ts';
import { type Change, effectOf, tally } from './plan/effect.ts';
import { finish, type Plan } from './plan/plan.ts';
import { Protection } from './plan/protection.ts';
import { allOf, type Remains, remainsAfter } from './plan/remains.ts';
import { settle } from './plan/settle.ts';

/** All that one operation has done. */
interface OperationTotals {
  name: OperationName;
  count: number;
  changes: Change[];
}

export function planClean(
  original: ParsedTranscript,
  names: readonly OperationName[],
  limits: OutputLimits,
): Plan<Effect & { operations: OperationReport[] }> {
  if (names.every((name) => name === 'sidechains') && isAllSidechain(original.entries)) {
    throw new EditorError(
      'unsafe_edit',
      "This is a subagent's transcript: without its sidechain nothing would remain.",
    );
  }
  const protection = new Protection(original);
  const { result: edited, report: operations } = runOperations(original, names, protection, limits);
  const result = finish(original, edited, protection);
  return { result, report: { ...effectOf(original, result), operations } };
}

/** Runs them in their fixed order. The outcome is not yet validated. */
export function runOperations(
  original: ParsedTranscript,
  names: readonly OperationName[],
  protection: Protection,
  limits: OutputLimits,
): Plan<OperationReport[]> {
  const allTotals = OPERATION_NAMES.filter((name) => names.includes(name)).map(
    (name): OperationTotals => ({ name, count: 0, changes: [] }),
  );
  const changedBy = new Map<number, OperationTotals>();
  const stepFor = (totals: OperationTotals) => (remains: Remains) => {
    const findings = OPERATIONS[totals.name].find(remains, protection, limits);
    if (findings.length === 0) return remains;
    const rewrites = rewritesFor(findings);
    totals.count += sum(findings, ({ count = 1 }) => count);
    for (const [old, [now]] of rewrites) {
      totals.changes.push({ old, now });
      changedBy.set(old.offset, totals);
    }
    return remainsAfter(remains, rewrites);
  };

  const { entries } = settle(allOf(original), allTotals.map(stepFor));
  if (entries === original.entries) return { result: original, report: reportEach(original, allTotals) };
  const mended = mendLinks(original, entries);
  for (const mend of mended.mends) changedBy.get(mend.lost.offset)?.changes.push(mend);
  return { result: new ParsedTranscript(mended.entries), report: reportEach(original, allTotals) };
}

function reportEach(original: ParsedTranscript, allTotals: OperationTotals[]): OperationReport[] {
  let size = original.size;
  return allTotals.map(({ name, count, changes }) => {
    const { unit, cost } = OPERATIONS[name];
    const before = size;
    size -= sum(changes, ({ old, now }) => old.bytes.length - (now?.bytes.length ?? 0));
    return { name, count, unit, cost, ...tally(original, changes, before, size) };
  });
}
