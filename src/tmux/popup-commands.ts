/** The tmux commands behind the popup's keys. They are only spelled here: its bundle cannot load `runTmux`. */

export function jumpCommand(pane: string): string[] {
  return ['switch-client', '-t', pane];
}

/** Reads the text from standard input. `-w` hands it on to the clipboard of the client's terminal. */
export const COPY_COMMAND = ['load-buffer', '-w', '-'];

export function consentCommand(pane: string, consent: 'input' | 'probe', isGiven: boolean): string[] {
  return ['set-option', '-p', '-t', pane, `@panelog-allow-${consent}`, isGiven ? 'on' : 'off'];
}
