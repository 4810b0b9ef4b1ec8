import { Refusal } from '../protocol/refusal.ts';
import type { Consent } from '../protocol/responses.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { type InputState, readInputState } from '../tmux/input-state.ts';
import { consentCommand } from '../tmux/popup-commands.ts';

export async function requireInputState(socket: string, pane: string): Promise<InputState> {
  const inputState = await readInputState(socket, pane);
  if (!inputState) throw new Refusal(409, 'pane_closed', `Pane ${pane} is closed.`);
  return inputState;
}

export function requireConsent(inputState: InputState, pane: string, consent: Consent): void {
  if (inputState.allows[consent]) return;
  const action = consent === 'input' ? 'Typing into' : 'Probing';
  throw new Refusal(403, 'no_consent', `${action} ${pane} is not allowed. To allow it: ${lineToAllow(pane, consent)}`);
}

export function lineToAllow(pane: string, consent: Consent): string {
  return shellQuote('tmux', ...consentCommand(pane, consent, true));
}
