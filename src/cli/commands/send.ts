import { text as readAll } from 'node:stream/consumers';
import { KEYS } from '../../control/request.ts';
import type { SendResponse } from '../../protocol/responses.ts';
import { ACTING_OPTIONS, actOnPane } from '../acting.ts';
import { defineCommand, type Invocation, UsageError } from '../command.ts';

const OPTIONS = {
  text: { type: 'string', value: 'TEXT', help: 'Paste this and press Enter; "-" reads it from stdin' },
  'no-enter': { type: 'boolean', help: 'Paste the text and leave it unsubmitted' },
  keys: { type: 'string', value: 'A,B', help: 'Press these keys' },
  option: { type: 'string', value: 'N', help: 'Choose this option of --question, counted from 0' },
  question: { type: 'string', value: 'ID', help: 'Send only if this question is still the open one' },
  ...ACTING_OPTIONS,
} as const;

export default defineCommand({
  usage: 'PANE',
  details: `Needs @panelog-allow-input. It fails if the pane shows no sign of having taken the input.\nKeys: ${KEYS.join(', ')}.`,
  options: OPTIONS,
  examples: [
    "panelog send %3 --text 'Run the tests again'",
    'panelog send %3 --keys Down,Enter',
    'git diff | panelog send %3 --text - --no-enter',
  ],
  async run(invocation) {
    const { options } = invocation;
    const body = { ...(await inputOf(options)), question: options.question };
    const { taken } = await actOnPane<SendResponse>(invocation, 'send', body);
    if (!taken) throw new Error('It was sent, but the pane shows no sign of having taken it.');
  },
});

async function inputOf(options: Invocation<typeof OPTIONS>['options']): Promise<object> {
  const { text, keys, option, question } = options;
  if ([text, keys, option].filter((given) => given !== undefined).length !== 1) {
    throw new UsageError('Give exactly one of --text, --keys and --option.');
  }
  if (text !== undefined) {
    return { text: text === '-' ? await readAll(process.stdin) : text, enter: !options['no-enter'] };
  }
  if (options['no-enter']) throw new UsageError('--no-enter goes only with --text.');
  if (keys !== undefined) return { keys: keys.split(',') };
  if (!/^\d+$/.test(option ?? '')) throw new UsageError('--option must be a whole number, counted from 0.');
  if (question === undefined) throw new UsageError('--option needs --question, with the id of the question.');
  return { option: Number(option) };
}
