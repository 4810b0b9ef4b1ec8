import { bareId } from '../client/api.ts';
import { ApiError, requestJson } from '../client/http.ts';
import { withPass } from '../tmux/pass.ts';
import { type Invocation, jsonOption } from './command.ts';
import { connect, paneIdOf } from './connect.ts';
import { printJson } from './output.ts';

export const ACTING_OPTIONS = {
  force: { type: 'boolean', help: 'Do without the consent option, this once' },
  json: jsonOption,
} as const;

/** Has the daemon act on the pane that a command names. With --json, prints its refusal, and its answer unless more follows. */
export async function actOnPane<Result>(
  { socket, args: [target], options }: Invocation<typeof ACTING_OPTIONS>,
  route: 'send' | 'probe',
  body: object,
  { isLastStep = true } = {},
): Promise<Result> {
  const paneId = await paneIdOf(socket, target);
  const daemon = await connect(socket);
  const post = (pass?: string) =>
    requestJson<Result>(daemon, `panes/${bareId(paneId)}/${route}`, { body: { ...body, pass } });
  try {
    const result = await (options.force ? withPass(socket, paneId, post) : post());
    if (options.json && isLastStep) printJson(result);
    return result;
  } catch (error) {
    if (options.json && error instanceof ApiError) {
      printJson({ error: { code: error.code, message: error.message, ...error.details } });
    }
    throw error;
  }
}
