import { Refusal } from '../protocol/refusal.ts';
import type { Consent, ConsentResponse } from '../protocol/responses.ts';
import type { PaneLocation } from '../protocol/types.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { type InputState, readInputState, readSessionState, type SessionState } from '../tmux/input-state.ts';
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

function lineToAllow(pane: string, consent: Consent): string {
  return shellQuote('tmux', ...consentCommand(pane, consent, true));
}

/** A closed pane has no options, so its session's count, or the global ones. Gives where a new window goes. */
export async function requireSessionConsent(socket: string, name: string): Promise<string> {
  const session = await readSessionState(socket, name);
  if (session.allowsInput) return session.target;
  const line = lineToAllowSession(session, 'input');
  throw new Refusal(403, 'no_consent', `Resuming from a closed pane is not allowed. To allow it: ${line}`);
}

/** What tmux allows now, and the lines that would allow it. */
export async function describeConsent(socket: string, { pane_id, session }: PaneLocation): Promise<ConsentResponse> {
  const inputState = await readInputState(socket, pane_id);
  if (inputState) {
    return {
      ...inputState.allows,
      commands: { input: lineToAllow(pane_id, 'input'), probe: lineToAllow(pane_id, 'probe') },
    };
  }
  const state = await readSessionState(socket, session);
  const commands = { input: lineToAllowSession(state, 'input'), probe: lineToAllowSession(state, 'probe') };
  return { input: state.allowsInput, probe: false, commands };
}

function lineToAllowSession({ id }: SessionState, consent: Consent): string {
  return shellQuote('tmux', 'set-option', ...(id ? ['-t', id] : ['-g']), `@panelog-allow-${consent}`, 'on');
}
