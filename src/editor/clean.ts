import { type Effect, OPERATION_NAMES, type OperationName, type OperationReport } from '../log/editor-reports.ts';
import { EditorError } from './editor-error.ts';
import { sum } from './model/content.ts';
import type { Transcript } from './model/transcript.ts';
import { OPERATIONS } from './operations/index.ts';
import type { OutputLimits } from './operations/operation.ts';
import { isAllSidechain } from './operations/sidechains.ts';
import { applyEdits } from './plan/edits.ts';
import { effectMeter } from './plan/effect.ts';
import { finish, type Plan } from './plan/plan.ts';
import { Protection } from './plan/protection.ts';
import { settle } from './plan/settle.ts';

type CleanPlan = Plan<Effect & { operations: OperationReport[] }>;

/** One run of an operation that found something. */
interface Pass extends Effect {
  name: OperationName;
  count: number;
}

export function planClean(original: Transcript, names: readonly OperationName[], limits: OutputLimits): CleanPlan {
  if (names.length === 1 && names[0] === 'sidechains' && isAllSidechain(original)) {
    throw new EditorError(
      'unsafe_edit',
      "This is a subagent's transcript: without its sidechain nothing would remain.",
    );
  }
  const cleaner = new Cleaner(original, limits);
  const { result: edited, report } = cleaner.run(names);
  const result = finish(original, edited, cleaner.protection);
  return { result, report: { ...report, ...cleaner.measure(original, result) } };
}

/** Tries sets of operations on one transcript. */
export class Cleaner {
  readonly protection: Protection;
  readonly measure: ReturnType<typeof effectMeter>;

  constructor(
    private readonly original: Transcript,
    private readonly limits: OutputLimits,
  ) {
    this.protection = new Protection(original);
    this.measure = effectMeter(original);
  }

  run(names: readonly OperationName[]): CleanPlan {
    const ordered = OPERATION_NAMES.filter((name) => names.includes(name));
    const passes: Pass[] = [];
    const steps = ordered.map((name) => (before: Transcript) => {
      const findings = OPERATIONS[name].find(before, this.protection, this.limits);
      if (findings.length === 0) return before;
      const after = applyEdits(before, findings);
      passes.push({ name, count: sum(findings, ({ count = 1 }) => count), ...this.measure(before, after) });
      return after;
    });
    const result = settle(this.original, steps);
    const operations = reportEach(ordered, passes, this.original.size);
    return { result, report: { ...this.measure(this.original, result), operations } };
  }
}

/** Adds up each operation's passes, as if it had run once. */
function reportEach(names: OperationName[], passes: Pass[], size: number): OperationReport[] {
  let remaining = size;
  return names.map((name) => {
    const own = passes.filter((pass) => pass.name === name);
    const saving = { bytes: sum(own, (pass) => pass.saving.bytes), tokens: sum(own, (pass) => pass.saving.tokens) };
    remaining -= saving.bytes;
    return {
      name,
      count: sum(own, (pass) => pass.count),
      unit: OPERATIONS[name].unit,
      cost: OPERATIONS[name].cost,
      entries_removed: sum(own, (pass) => pass.entries_removed),
      entries_changed: sum(own, (pass) => pass.entries_changed),
      parents_repaired: sum(own, (pass) => pass.parents_repaired),
      bytes_before: remaining + saving.bytes,
      bytes_after: remaining,
      saving,
    };
  });
}
