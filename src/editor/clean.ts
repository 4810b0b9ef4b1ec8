import { type Effect, OPERATION_NAMES, type OperationName, type OperationReport } from '../protocol/editor-reports.ts';
import { EditorError } from './editor-error.ts';
import { sum } from './model/collections.ts';
import { Transcript } from './model/transcript.ts';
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
interface Ledger {
  name: OperationName;
  count: number;
  changes: Change[];
}

export function planClean(
  original: Transcript,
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
  original: Transcript,
  names: readonly OperationName[],
  protection: Protection,
  limits: OutputLimits,
): Plan<OperationReport[]> {
  const ledgers = OPERATION_NAMES.filter((name) => names.includes(name)).map(
    (name): Ledger => ({ name, count: 0, changes: [] }),
  );
  const changedBy = new Map<number, Ledger>();
  const stepFor = (ledger: Ledger) => (remains: Remains) => {
    const findings = OPERATIONS[ledger.name].find(remains, protection, limits);
    if (findings.length === 0) return remains;
    const rewrites = rewritesFor(findings);
    ledger.count += sum(findings, ({ count = 1 }) => count);
    for (const [old, [now]] of rewrites) {
      ledger.changes.push({ old, now });
      changedBy.set(old.offset, ledger);
    }
    return remainsAfter(remains, rewrites);
  };

  const { entries } = settle(allOf(original), ledgers.map(stepFor));
  if (entries === original.entries) return { result: original, report: reportEach(original, ledgers) };
  const mended = mendLinks(original, entries);
  for (const mend of mended.mends) changedBy.get(mend.lost.offset)?.changes.push(mend);
  return { result: new Transcript(mended.entries), report: reportEach(original, ledgers) };
}

function reportEach(original: Transcript, ledgers: Ledger[]): OperationReport[] {
  let size = original.size;
  return ledgers.map(({ name, count, changes }) => {
    const { unit, cost } = OPERATIONS[name];
    const before = size;
    size -= sum(changes, ({ old, now }) => old.bytes.length - (now?.bytes.length ?? 0));
    return { name, count, unit, cost, ...tally(original, changes, before, size) };
  });
}
