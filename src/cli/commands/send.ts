import { text as readAll } from 'node:stream/consumers';
import { Api } from '../../client/api.ts';
import { ApiError } from '../../client/http.ts';
import { waitForPane } from '../../client/wait.ts';
import { KEYS } from '../../control/request.ts';
import type { SendResponse } from '../../protocol/responses.ts';
import { ACTING_OPTIONS, actOnPane } from '../acting.ts';
import { optionNamed } from '../choice.ts';
import { defineCommand, type Invocation, UsageError } from '../command.ts';
import { connect, lastingAccess, paneIdOf } from '../connect.ts';
import { printJson, warn } from '../output.ts';
import { reportWait, timeoutOf, WAITING_OPTIONS } from '../waiting.ts';

const OPTIONS = {
  text: { type: 'string', value: 'TEXT', help: 'Paste this and press Enter; "-" reads it from stdin' },
  'no-enter': { type: 'boolean', help: 'Paste the text and leave it unsubmitted' },
  keys: { type: 'string', value: 'A,B', help: 'Press these keys' },
  option: { type: 'string', value: 'N', help: 'Choose this option of --question, counted from 0' },
  choose: { type: 'string', value: 'CHOICE', help: 'Choose by the number that digest prints, or by label' },
  question: { type: 'string', value: 'ID', help: 'Send only if this question is still the open one' },
  'no-question': { type: 'boolean', help: 'Send only if no question is open' },
  replace: { type: 'boolean', help: 'Erase what is already typed in the pane' },
  append: { type: 'boolean', help: 'Add the text to what is already typed in the pane' },
  typed: { type: 'string', value: 'TEXT', help: 'Replace or append only if this is what is typed' },
  client: { type: 'string', value: 'NAME', help: 'Whose text it is, where several leave some with --no-enter' },
  wait: { type: 'boolean', help: 'Then wait for the command or turn, as "panelog wait" does' },
  ...WAITING_OPTIONS,
  ...ACTING_OPTIONS,
} as const;

export default defineCommand({
  usage: 'PANE',
  details: `Needs @panelog-allow-input. It fails if the pane shows no sign of having taken the input.\nKeys: ${KEYS.join(', ')}.`,
  options: OPTIONS,
  examples: [
    "panelog send %3 --text 'Run the tests again'",
    'panelog send %3 --question 4f2a9c --choose No',
    'panelog send %3 --keys Down,Enter',
    "panelog send %3 --text 'make test' --wait --exit-status",
    'git diff | panelog send %3 --text - --no-enter',
  ],
  async run(invocation) {
    const { options } = invocation;
    const body = { ...addressOf(options), ...policyOf(options), ...(await inputOf(invocation)) };
    const waitForEffect = await prepareWait(invocation);
    const isLastStep = !waitForEffect;
    const sent = await actOnPane<SendResponse>(invocation, 'send', body, { isLastStep }).catch(withFlagHint);
    const { taken, message } = sent;
    if (!taken && waitForEffect && options.json) printJson(sent);
    if (!taken) throw new Error(message ?? 'It was sent, but the pane shows no sign of having taken it.');
    if (message) warn(message);
    if (waitForEffect) reportWait({ ...sent, ...(await waitForEffect()) }, options);
  },
});

type SendOptions = Invocation<typeof OPTIONS>['options'];

/** Notes how far the log has come before anything is sent, so that nothing older can end the wait. */
async function prepareWait({ socket, args: [target], options }: Invocation<typeof OPTIONS>) {
  if (!options.wait) {
    if (options.timeout === undefined && !options['exit-status']) return undefined;
    throw new UsageError('--timeout and --exit-status go only with --wait.');
  }
  if (options['no-enter']) throw new UsageError('--no-enter leaves nothing to --wait for.');
  const timeoutMs = timeoutOf(options);
  const paneId = await paneIdOf(socket, target);
  const daemon = await lastingAccess(socket);
  // A pane that cannot be read is refused by the sending, in the form that --json asks for.
  const before = await daemon.api.refreshPane(paneId).catch(() => undefined);
  return () => waitForPane(daemon, { paneId, after: before?.events_seq, timeoutMs });
}

function addressOf({ question, 'no-question': no_question, client }: SendOptions): object {
  if (question !== undefined && no_question) throw new UsageError('Give --question or --no-question, not both.');
  return { question, no_question, client };
}

function policyOf({ replace, append, typed, text, keys }: SendOptions): object {
  if (replace && append) throw new UsageError('Give --replace or --append, not both.');
  if (append && text === undefined) throw new UsageError('--append goes only with --text.');
  if (replace && keys !== undefined) throw new UsageError('--replace does not go with --keys.');
  if (replace || append) return { if_typed: replace ? 'replace' : 'append', typed };
  if (typed !== undefined) throw new UsageError('--typed goes only with --replace or --append.');
  return {};
}

async function inputOf({ socket, args: [target], options }: Invocation<typeof OPTIONS>): Promise<object> {
  const { text, keys, option, choose, question } = options;
  if ([text, keys, option, choose].filter((given) => given !== undefined).length !== 1) {
    throw new UsageError('Give exactly one of --text, --keys, --choose and --option.');
  }
  if (text !== undefined) {
    return { text: text === '-' ? await readAll(process.stdin) : text, enter: !options['no-enter'] };
  }
  if (options['no-enter']) throw new UsageError('--no-enter goes only with --text.');
  if (keys !== undefined) return { keys: keys.split(',') };
  if (option !== undefined && !/^\d+$/.test(option)) {
    throw new UsageError('--option must be a whole number, counted from 0.');
  }
  if (question === undefined) {
    const flag = option === undefined ? '--choose' : '--option';
    throw new UsageError(`${flag} needs --question, with the id of the question. "panelog digest" prints it.`);
  }
  if (choose === undefined) return { option: Number(option) };

  const paneId = await paneIdOf(socket, target);
  const { panes } = await new Api(await connect(socket)).state();
  const open = panes.find(({ pane_id }) => pane_id === paneId)?.question;
  if (open?.id === question) return { option: optionNamed(choose, open.options) };
  const error = { code: 'question_changed', message: 'That question is no longer on screen, so it was not answered.' };
  if (options.json) printJson({ error });
  throw new Error(error.message);
}

function withFlagHint(error: unknown): never {
  if (!(error instanceof ApiError) || error.code !== 'already_typed') throw error;
  throw new Error(`${error.message} Send again with --replace or --append.`);
}
