/** The tmux commands behind the popup's keys. They are only spelled here: its bundle cannot load `runTmux`. */

export function jumpCommand(pane: string): string[] {
  return ['switch-client', '-t', pane];
}

export const CLIPBOARD_QUERY = ['display-message', '-p', '#{version} #{set-clipboard} #{client_tty}'];

/**
 * How to copy, given the answer to `CLIPBOARD_QUERY`: a command that reads the text from standard input, and perhaps a
 * terminal to be sent the text directly. Before 3.4, tmux crashes as it sets the clipboard if its ncurses is recent.
 */
export function copyPlan(answer: string): { command: string[]; terminal?: string } {
  const [version = '', clipboard, terminal] = answer.trim().split(' ');
  if (clipboard === 'off') return { command: ['load-buffer', '-'] };
  if (/\b3\.[23](?!\d)/.test(version)) return { command: ['load-buffer', '-'], terminal };
  return { command: ['load-buffer', '-w', '-'] };
}

export function consentCommand(pane: string, consent: 'input' | 'probe', isGiven: boolean): string[] {
  return ['set-option', '-p', '-t', pane, `@panelog-allow-${consent}`, isGiven ? 'on' : 'off'];
}
