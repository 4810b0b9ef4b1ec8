import { hasStatus } from '../../client/http.ts';
import { waitForPane } from '../../client/wait.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { resolveSocket } from '../../state/paths.ts';
import { defineCommand, jsonOption, UsageError } from '../command.ts';
import { lastingAccess, paneIdOf } from '../connect.ts';
import { wholeNumber } from '../numbers.ts';
import { warn } from '../output.ts';
import { reportWait, timeoutOf, WAITING_OPTIONS } from '../waiting.ts';

export default defineCommand({
  usage: 'PANE',
  details: `It returns when the running command or agent turn ends, a question opens, the pane closes or the time is up. Straight
after "tmux send-keys" that is the command just sent; an idle pane gives its last command at once. --json prints
{reason, event}, where the reason is done, text, question, closed or timeout.`,
  options: {
    text: { type: 'string', value: 'TEXT', help: "Also return once the command's output has exactly this text" },
    after: {
      type: 'string',
      value: 'SEQ',
      help: "Give the first command to end after this events_seq of the pane's log",
    },
    ...WAITING_OPTIONS,
    json: jsonOption,
  },
  examples: [
    'panelog wait %3 && panelog show --pane %3',
    "panelog wait dev --text 'Listening on' --timeout 30",
    "tmux send-keys -t %3 'make test' Enter; panelog wait %3 --exit-status",
  ],
  async run({ socket, args: [target], options }) {
    const { text } = options;
    if (text === '') throw new UsageError('--text is empty. Is a variable unset?');
    const after = options.after === undefined ? undefined : wholeNumber('--after', options.after);
    const timeoutMs = timeoutOf(options);
    const paneId = await paneIdOf(socket, target);
    if (paneId === process.env.TMUX_PANE && socket === resolveSocket({}) && text === undefined) {
      warn(`panelog: ${paneId} is this pane, so it may be waiting for itself.`);
    }

    const sought = text?.normalize();
    const isSought = sought === undefined ? undefined : (output: string) => output.normalize().includes(sought);
    const request = { paneId, after, isExact: after !== undefined, isSought, timeoutMs };
    const result = await waitForPane(await lastingAccess(socket), request).catch((error) => {
      throw hasStatus(error, 400) ? new UsageError(messageOf(error)) : error;
    });
    if (text !== undefined && result.reason === 'done' && !options.json) warn('panelog: it ended without that text.');
    reportWait(result, options);
  },
});
