import { shellQuote } from '../text/shell-quote.ts';
import { type HookMode, NOTABLE_TOOLS } from './payload.ts';

/** What an agent's settings must run. `program` is the hook's command line. */
export function hookCommand(agent: string, program: string[]): string {
  // `exec` makes the agent the hook's parent, which is how a nested agent is told from its host.
  return `exec ${shellQuote(...program, '--agent', agent)}`;
}

/** Matches the names of the tools whose calls are reported. */
export function hookedTools(mode: HookMode): string {
  return mode === 'verbose' ? '*' : NOTABLE_TOOLS.join('|');
}
