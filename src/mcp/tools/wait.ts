import * as v from 'valibot';
import type { PaneWithLog } from '../../client/follow-pane.ts';
import type { WaitResult } from '../../client/wait/ending.ts';
import { waitForPane } from '../../client/wait.ts';
import { redact } from '../../text/redact.ts';
import { numberArgument, paneArgument, textArgument } from '../arguments.ts';
import { addressOf, blockOf, outcomeOf, questionBlockOf, withBody } from '../events.ts';
import { callOf } from '../result.ts';
import { defineTool } from '../tool.ts';

/** Codex and the SDK's client give a tool 60 seconds unless told otherwise. */
const TIMEOUT_SECONDS = { usual: 50, most: 3600 };
const PROGRESS_MS = 2000;
const BODY_CHARACTERS = 1500;

export const wait = defineTool({
  name: 'wait',
  title: 'Wait for a pane',
  description:
    'Wait until the command or agent turn in another pane ends, a question opens there, the pane closes, or "text" appears in the current command\'s output. An idle pane returns its last command at once. Gives the reason, the exit code and the end of the output. Use this instead of sleeping and polling. After a timeout, call it again.',
  input: {
    pane: paneArgument,
    text: v.optional(
      textArgument('Also return once the output has exactly this text, even from before the call', 1000),
    ),
    timeout: v.optional(
      numberArgument(
        `Seconds (default ${TIMEOUT_SECONDS.usual}). More may exceed your own tool timeout`,
        0,
        TIMEOUT_SECONDS.most,
      ),
    ),
    after: v.optional(
      numberArgument('Count only what comes after the wait that gave this value', 0, Number.MAX_SAFE_INTEGER),
    ),
  },
  async run({ pane: target, text, timeout = TIMEOUT_SECONDS.usual, after }, { scope, signal, progress }) {
    const { pane_id } = await scope.pane(target);
    if (pane_id === (await scope.ownPane())) {
      throw new Error(`Pane ${pane_id} is your own, so this would wait for itself. list_panes shows the others.`);
    }

    let view: PaneWithLog | undefined;
    const startedAt = performance.now();
    const report = (): void =>
      progress(Math.round(performance.now() - startedAt) / 1000, timeout, `Waiting for ${pane_id}`);
    const reporting = setInterval(report, PROGRESS_MS);
    report();
    const result = await waitForPane(scope.daemon, {
      ...{ paneId: pane_id, after, isExact: after !== undefined, timeoutMs: timeout * 1000, signal },
      // Matching what was redacted would give a secret away, a guess at a time.
      isSought: text === undefined ? undefined : (output) => output.includes(text) && redact(output).includes(text),
      onView: (latest) => {
        view = latest;
      },
    }).finally(() => clearInterval(reporting));

    const log = view?.events ?? [];
    const isShown =
      result.event && scope.includesEvent(result.event, log) && (result.event.cwd || scope.includes(view?.pane.cwd));
    const event = isShown && result.event ? await withBody(scope.api, pane_id, result.event, log) : null;
    const question = result.reason === 'question' && scope.includes(view?.pane.cwd) && view?.pane.question;
    const seq = Math.max(view?.pane.events_seq ?? 0, result.event?.seq ?? 0);
    const hints = [
      event &&
        event.body.length > BODY_CHARACTERS &&
        `For more of the output: ${callOf('read_output', addressOf(pane_id, event))}`,
      result.reason !== 'timeout' &&
        result.reason !== 'closed' &&
        `To wait for what comes next: ${callOf('wait', { pane: pane_id, after: seq })}`,
    ];
    return {
      summary: `reason: ${result.reason}. ${explain({ ...result, event }, text !== undefined)}`,
      data: question ? questionBlockOf(question, BODY_CHARACTERS) : event ? blockOf(event, BODY_CHARACTERS) : undefined,
      hint: hints.filter(Boolean).join('\n'),
    };
  },
});

function explain({ reason, event }: WaitResult, isForText: boolean): string {
  if (reason === 'text') return 'The text is in the output.';
  if (reason === 'question') return 'The pane is asking something. You cannot answer it here: tell the user.';
  if (reason === 'closed') return 'The pane has closed.';
  if (reason === 'timeout') return 'Nothing has ended yet. Call wait again to go on waiting.';
  if (!event) return 'The pane is idle, with no command to report.';
  const outcome = outcomeOf(event);
  return `The pane is done${outcome && ` (${outcome})`}${isForText ? ', without having printed the text' : ''}.`;
}
