import { shellQuote } from '../text/shell-quote.ts';
import { globalOption } from './options.ts';
import { expandFormat } from './query.ts';
import { escapeFormat, runTmux } from './run.ts';

interface NewWindow {
  command: string[];
  directory: string;
  /** `NAME=value` strings. */
  variables: string[];
  /** The pane whose session gets the window, which then opens in the background. Otherwise, the current session. */
  beside?: string;
}

/** Runs a command in a new window, and gives the id of its pane. */
export async function openWindow(
  socket: string,
  { command, directory, variables, beside }: NewWindow,
): Promise<string> {
  const shell = await globalOption(socket, 'default-shell');
  // The user's shell knows their PATH and aliases, and is still there to show an error when the command has ended.
  const script = `${shellQuote(...command)}; exec ${shellQuote(shell)}`;
  const session = beside && (await expandFormat(socket, '#{session_id}', beside));
  const placement = session ? ['-d', '-t', `${session}:`] : [];
  const environment = variables.flatMap((variable) => ['-e', variable]);
  const options = [...placement, '-P', '-F', '#{pane_id}', '-c', escapeFormat(directory), ...environment];
  return runTmux(socket, [['new-window', ...options, shell, '-i', '-c', script]]);
}
