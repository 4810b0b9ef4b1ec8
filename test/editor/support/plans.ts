import { planClean } from '../../../src/editor/clean.ts';
import { planDelete } from '../../../src/editor/delete.ts';
import { ParsedTranscript } from '../../../src/editor/model/transcript.ts';
import { DEFAULT_LIMITS } from '../../../src/editor/operations/outputs.ts';
import { planRepair } from '../../../src/editor/repair.ts';
import { OPERATION_NAMES } from '../../../src/protocol/editor-reports.ts';
import { blocksOf, recordsOf } from './invariants.ts';

/** Each takes anything with `bytes`, its own outcome included. */
export const clean = ({ bytes }, only = OPERATION_NAMES, limits = {}) =>
  outcome(planClean(ParsedTranscript.read(bytes), [only].flat(), { ...DEFAULT_LIMITS, ...limits }));
export const remove = ({ bytes }, ...choices) => outcome(planDelete(ParsedTranscript.read(bytes), choices.map(String)));
export const repair = ({ bytes }) => outcome(planRepair(ParsedTranscript.read(bytes)));

function outcome({ result, report }) {
  const bytes = Buffer.concat(result.entries.map((entry) => entry.bytes));
  const records = recordsOf(bytes);
  return {
    ...report,
    bytes,
    records,
    inputs: blocksOf(records, 'tool_use').map(({ input }) => input),
    outputs: blocksOf(records, 'tool_result').map(({ content }) => content),
    texts: blocksOf(records, 'text').map(({ text }) => text),
  };
}
