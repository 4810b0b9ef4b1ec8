import { runTmux } from './run.ts';

/** What a format comes to: for a pane, or without one for the server. */
export function expandFormat(socket: string, format: string, pane?: string): Promise<string> {
  return runTmux(socket, [['display-message', '-p', ...(pane === undefined ? [] : ['-t', pane]), format]]);
}

/** The text on a pane's screen, with wrapped rows joined. */
export function screenText(socket: string, pane: string): Promise<string> {
  return runTmux(socket, [['capture-pane', '-p', '-J', '-t', pane]]);
}
