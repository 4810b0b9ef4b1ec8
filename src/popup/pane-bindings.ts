import { type KeyBinding, when } from './key-bindings.ts';
import { jumpBinding } from './pane-commands.ts';
import type { Host } from './view.ts';
import { type Answering, openAnswer, openKeys } from './views/answer.ts';
import { openConsent } from './views/consent.ts';

/** Adds to a view's own keys what can be done to its pane. An open question comes before everything. */
export function withPaneBindings(host: Host, answering: Answering, own: KeyBinding[]): KeyBinding[] {
  const { pane } = answering;
  if (pane.closed) return own;
  const digits = pane.question?.options.slice(0, 9).map((_, index) => String(index + 1)) ?? [];
  const answer = { keys: ['a'], run: () => openAnswer(host, answering) };
  return [
    ...when(pane.question, { ...answer, help: 'Answer the question', hint: 'answer' }),
    ...own,
    { ...answer, help: 'Type into the pane' },
    ...when(digits.length, {
      keys: digits,
      help: 'Pick an option; Enter then sends it',
      run: (digit) => openAnswer(host, answering, Number(digit) - 1),
    }),
    { keys: ['K'], help: 'Press a key in the pane', run: () => openKeys(host, answering) },
    jumpBinding(host, pane.pane_id),
    { keys: ['R'], help: "Reconstruct history from the program's own interface", run: () => probe(host, pane.pane_id) },
    { keys: ['C'], help: 'Give or withdraw consent for the web page', run: () => openConsent(host, pane) },
  ];
}

function probe(host: Host, paneId: string): void {
  host.perform('Reconstructing history', async () => {
    const { restored, message } = await host.actions.probe(paneId);
    if (!restored) throw new Error(message);
    return message;
  });
}
