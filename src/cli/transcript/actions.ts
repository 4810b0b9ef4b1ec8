import {
  analyzeFile,
  cleanFile,
  deleteFromFile,
  diagnoseFile,
  repairFile,
  type Target,
  undoFile,
} from '../../editor/editor.ts';
import { UsageError } from '../command.ts';
import { describeAnalysis } from './describe-analysis.ts';
import { describeClean, describeDelete, describeDiagnosis, describeRepair, describeUndo } from './describe-edits.ts';
import { chosenOperations, type Options, outputLimits, writeMode } from './settings.ts';

interface Outcome {
  report: object;
  text: string;
}

interface Action {
  /** Besides `--dry-run` and `--json`. */
  flags: (keyof Options)[];
  /** Checks the command line first, so that wrong usage is reported whatever the target. */
  prepare(options: Options, entries: string[]): (target: Target) => Promise<Outcome>;
}

export const ACTIONS: Record<string, Action> = {
  analyze: {
    flags: ['threshold', 'keep-lines'],
    prepare(options) {
      const limits = outputLimits(options);
      return async (target) => outcome(await analyzeFile(target, limits), describeAnalysis);
    },
  },
  clean: {
    flags: ['only', 'live', 'aggressive', 'idle', 'threshold', 'keep-lines'],
    prepare(options) {
      const [names, limits, mode] = [chosenOperations(options), outputLimits(options), writeMode(options)];
      return async (target) => outcome(await cleanFile(target, names, limits, mode), describeClean);
    },
  },
  delete: {
    flags: [],
    prepare(options, entries) {
      const choices = entries.flatMap((list) => list.match(/[^\s,]+/g) ?? []);
      if (choices.length === 0) throw new UsageError('Name the entries to delete: line numbers, ranges or uuids.');
      return async (target) => outcome(await deleteFromFile(target, choices, writeMode(options)), describeDelete);
    },
  },
  diagnose: {
    flags: [],
    prepare: () => async (target) => outcome(diagnoseFile(target), describeDiagnosis),
  },
  repair: {
    flags: [],
    prepare: (options) => async (target) => outcome(await repairFile(target, writeMode(options)), describeRepair),
  },
  undo: {
    flags: ['live', 'idle'],
    prepare(options) {
      const mode = writeMode(options);
      return async (target) => outcome(await undoFile(target, mode), describeUndo);
    },
  },
};

function outcome<Report extends object>(report: Report, describe: (report: Report) => string[]): Outcome {
  return { report, text: describe(report).join('\n') };
}
