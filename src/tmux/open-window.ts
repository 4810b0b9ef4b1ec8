import { shellQuote } from '../text/shell-quote.ts';
import { globalOption } from './options.ts';
import { expandFormat } from './query.ts';
import { escapeFormat, runTmux } from './run.ts';

interface NewWindow {
  command: string[];
  directory: string;
  /** `NAME=value` strings. */
  variables: string[];
  /** A target in the session that gets the window, which then opens in the background. Otherwise, the current one. */
  beside?: string;
}

/** Runs a command in a new window, with all that the user's own windows have, and gives the id of its pane. */
export async function openWindow(socket: string, window: NewWindow): Promise<string> {
  const { command, directory, variables, beside } = window;
  const shell = await globalOption(socket, 'default-shell');
  const session = beside && (await expandFormat(socket, '#{session_id}', beside));
  const placement = session ? ['-d', '-t', `${session}:`] : [];
  const environment = variables.flatMap((variable) => ['-e', variable]);
  const options = [...placement, '-P', '-F', '#{pane_id}', '-c', escapeFormat(directory), ...environment];

  // tmux would give the window this process's PATH, where one that the user opens starts from the server's.
  const serverPath = await runTmux(socket, [['show-environment', '-g', 'PATH']]).catch(() => '');
  const program = ['env', ...(serverPath.startsWith('PATH=') ? [serverPath] : []), ...shellRunning(shell, command)];
  return runTmux(socket, [['new-window', ...options, ...program]]);
}

/** The panes that were opened with a command that holds `word`, and their first processes. */
export async function panesStartedWith(socket: string, word: string): Promise<{ id: string; pid: number }[]> {
  const filter = `#{m:*${word}*,#{pane_start_command}}`;
  const listing = await runTmux(socket, [['list-panes', '-a', '-f', filter, '-F', '#{pane_id} #{pane_pid}']]);
  return [...listing.matchAll(/^(%\d+) (\d+)$/gm)].map(([, id = '', pid]) => ({ id, pid: Number(pid) }));
}

export async function showPane(socket: string, pane: string): Promise<void> {
  await runTmux(socket, [
    ['select-window', '-t', pane],
    ['select-pane', '-t', pane],
  ]);
  // There may be no client to switch.
  await runTmux(socket, [['switch-client', '-t', pane]]).catch(() => {});
}

/** A login shell reads the user's profile and knows their aliases. It is still there to show an error at the end. */
function shellRunning(shell: string, command: string[]): string[] {
  const script = `${shellQuote(...command)}; exec ${shellQuote(shell)}`;
  // These take -l only by itself, and read their PATH from a file that every shell reads.
  if (/csh$/.test(shell)) return [shell, '-i', '-c', script];
  // A profile may start PATH afresh, and drop the folder in which this process would have found the command.
  return [shell, '-l', '-i', '-c', `export PATH="$PATH":${shellQuote(process.env.PATH ?? '')}; ${script}`];
}
