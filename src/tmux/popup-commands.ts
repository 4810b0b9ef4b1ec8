import { appendFileSync } from 'node:fs';
import type { Consent } from '../protocol/responses.ts';

/** Runs a program to its end and gives its output. */
type Run = (file: string, args: string[], input?: string) => Promise<string>;

/** What the popup's keys ask of tmux. The popup brings its own way to run a program: its bundle cannot afford execa. */
export function popupCommands(socket: string, run: Run) {
  const tmux = (command: string[], input?: string) => run('tmux', ['-S', socket, ...command], input);
  return {
    jump: (pane: string) => tmux(['switch-client', '-t', pane]),
    setConsent: (pane: string, consent: Consent, isGiven: boolean) => tmux(consentCommand(pane, consent, isGiven)),

    async copy(text: string): Promise<void> {
      const answer = await tmux(['display-message', '-p', '#{version} #{set-clipboard} #{client_tty}']);
      const [version = '', clipboard, terminal] = answer.trim().split(' ');
      // Before 3.4, tmux crashes as it sets the clipboard if its ncurses is recent, so the terminal is told directly.
      const mayCrash = /\b3\.[23](?!\d)/.test(version);
      const isWanted = clipboard !== 'off';
      await tmux(['load-buffer', ...(isWanted && !mayCrash ? ['-w'] : []), '-'], text);
      if (isWanted && mayCrash && terminal) appendFileSync(terminal, clipboardSequence(text));
    },
  };
}

export function consentCommand(pane: string, consent: Consent, isGiven: boolean): string[] {
  return ['set-option', '-p', '-t', pane, `@panelog-allow-${consent}`, isGiven ? 'on' : 'off'];
}

function clipboardSequence(text: string): string {
  return `\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`;
}
