import { escapeFormat, runTmux } from './run.ts';

const SHOWN_MS = '8000';

/** Shows a line in the status bar of the client that was used last. (tmux 3.2 cannot be told which.) */
export async function announce(socket: string, text: string): Promise<void> {
  await runTmux(socket, [['display-message', '-d', SHOWN_MS, escapeFormat(`panelog: ${text}`).replaceAll('%', '%%')]]);
}
