import type { WriteMode } from '../../editor/editor.ts';
import { liveOperations } from '../../editor/operations/index.ts';
import type { OutputLimits } from '../../editor/operations/operation.ts';
import { DEFAULT_LIMITS } from '../../editor/operations/outputs.ts';
import { OPERATION_NAMES, type OperationName } from '../../protocol/editor-reports.ts';
import { type Invocation, jsonOption, UsageError } from '../command.ts';
import { didYouMean } from '../did-you-mean.ts';

const DEFAULT_IDLE_SECONDS = 2;

export const OPTIONS = {
  only: { type: 'string', multiple: true, value: 'A,B', help: 'Run only these operations' },
  live: { type: 'boolean', help: 'Write while the agent is running; clean then runs only progress and snapshots' },
  aggressive: { type: 'boolean', help: 'With --live, add images, separators and outputs' },
  idle: {
    type: 'string',
    value: 'SECONDS',
    help: `With --live, how long the file must have rested (${DEFAULT_IDLE_SECONDS})`,
  },
  threshold: { type: 'string', value: 'BYTES', help: `Shorten outputs from this size (${DEFAULT_LIMITS.threshold})` },
  'keep-lines': {
    type: 'string',
    value: 'N',
    help: `Lines kept at each end of an output (${DEFAULT_LIMITS.keepLines})`,
  },
  'dry-run': { type: 'boolean', help: 'Report without writing' },
  json: jsonOption,
} as const;

export type Options = Invocation<typeof OPTIONS>['options'];

export function chosenOperations({ only, live, aggressive = false }: Options): readonly OperationName[] {
  const allowed = live ? liveOperations(aggressive) : OPERATION_NAMES;
  if (!only) return allowed;
  const names = only.flatMap((list) => list.toLowerCase().match(/[^\s,]+/g) ?? []).map(operationNamed);
  if (names.length === 0) throw new UsageError(`--only needs some of: ${OPERATION_NAMES.join(', ')}.`);
  const barred = names.find((name) => !allowed.includes(name));
  if (!barred) return names;
  if (liveOperations(true).includes(barred)) throw new UsageError(`With --live, "${barred}" needs --aggressive.`);
  throw new UsageError(`"${barred}" removes messages, so it never runs with --live. Exit the agent first.`);
}

export function outputLimits(options: Options): OutputLimits {
  return {
    threshold: Math.ceil(positive('threshold', options) ?? DEFAULT_LIMITS.threshold),
    keepLines: Math.ceil(positive('keep-lines', options) ?? DEFAULT_LIMITS.keepLines),
  };
}

export function writeMode(options: Options): WriteMode {
  const idleMs = 1000 * (positive('idle', { idle: options.idle?.replace(/(?<=\d)s$/i, '') }) ?? DEFAULT_IDLE_SECONDS);
  return { dryRun: options['dry-run'], live: options.live ? { idleMs } : undefined };
}

function operationNamed(word: string): OperationName {
  const name = OPERATION_NAMES.find((candidate) => candidate === word);
  if (name) return name;
  const advice = didYouMean(word, OPERATION_NAMES) || ` There are: ${OPERATION_NAMES.join(', ')}.`;
  throw new UsageError(`Unknown operation "${word}".${advice}`);
}

/** Zero or less stands for the default. */
function positive(flag: 'idle' | 'threshold' | 'keep-lines', options: Options): number | undefined {
  const typed = options[flag];
  if (typed === undefined) return undefined;
  const number = Number(typed);
  if (!typed.trim() || !Number.isFinite(number)) {
    throw new UsageError(`--${flag} takes a number (${OPTIONS[flag].value}), not "${typed}".`);
  }
  return number > 0 ? number : undefined;
}
