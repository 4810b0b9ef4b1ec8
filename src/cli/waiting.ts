import { describeOutcome } from '../client/describe.ts';
import type { WaitResult } from '../client/wait/ending.ts';
import { oneLine } from '../text/text.ts';
import type { Invocation } from './command.ts';
import { duration } from './numbers.ts';
import { printJson, warn } from './output.ts';

/** As `timeout` and `env` do when they cannot give their command's code. */
const UNKNOWN_STATUS = 125;

export const WAITING_OPTIONS = {
  timeout: { type: 'string', value: 'SECONDS', help: 'Give up after this long, and exit with 1' },
  'exit-status': { type: 'boolean', help: `Exit with the command's code, or ${UNKNOWN_STATUS} if that is unknown` },
} as const;

type WaitingOptions = Invocation<typeof WAITING_OPTIONS>['options'] & { json?: boolean };

export function timeoutOf({ timeout }: WaitingOptions): number | undefined {
  return timeout === undefined ? undefined : duration('--timeout', timeout);
}

/** Sets the exit code. Without --json, stdout stays empty for whatever the script prints next. */
export function reportWait(result: WaitResult, options: WaitingOptions): void {
  const { reason, event } = result;
  if (options.json) printJson(result);
  else if (process.stderr.isTTY || reason === 'timeout' || reason === 'question') warn(describe(result));

  if (reason === 'timeout') process.exitCode = 1;
  else if (options['exit-status']) {
    const code = reason === 'question' ? undefined : event?.meta?.exit_code;
    if (code === undefined) warn(`panelog: the exit status is unknown: ${whyUnknown(result)}.`);
    process.exitCode = code ?? UNKNOWN_STATUS;
  }
}

function describe({ reason, event }: WaitResult): string {
  const outcome = event && describeOutcome(event);
  const label = reason === 'timeout' ? 'timed out' : reason;
  return event ? `${label}: ${oneLine(event.text, 200)}${outcome ? ` (${outcome})` : ''}` : label;
}

function whyUnknown({ reason, event }: WaitResult): string {
  if (reason === 'question') return 'the pane is asking a question';
  if (reason === 'closed') return 'the pane closed before its shell could report it';
  if (!event) return 'no command has ended in the pane';
  if (event.meta?.running) return 'the command is still running';
  if (event.kind !== 'command') return "an agent's turn has none";
  return 'the shell did not report it. "panelog shell-init --help" says how to set that up';
}
