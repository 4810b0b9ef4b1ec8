import { shellQuote } from '../text/shell-quote.ts';
import { randomId } from '../text/text.ts';
import { OBSTACLES } from './input-state.ts';
import { runTmux } from './run.ts';

/** A key by its tmux name, characters as if typed, or text in a bracketed paste where the program asks for those. */
export type PaneInput = { key: string } | { typed: string } | { pasted: string };

const ANY_OBSTACLE = Object.keys(OBSTACLES)
  .map((flag) => `#{${flag}}`)
  .reduce((either, flag) => `#{||:${either},${flag}}`);

/** Gives input to a pane's program. False if something was in the way, which tmux checks in the same instant. */
export async function deliver(socket: string, pane: string, input: PaneInput): Promise<boolean> {
  const unlessObstructed = (...command: string[]) => [
    ...['if-shell', '-F', '-t', pane, ANY_OBSTACLE],
    ...['display-message -p obstructed', shellQuote(...command)],
  ];
  if (!('pasted' in input)) {
    const keys = 'key' in input ? ['--', input.key] : ['-H', ...hexBytes(input.typed)];
    return (await runTmux(socket, [unlessObstructed('send-keys', '-t', pane, ...keys)])) === '';
  }

  // Through stdin the text is never parsed, and shows in neither `ps` nor tmux's message log.
  const buffer = ['-b', `panelog-${randomId()}`];
  const paste = unlessObstructed('paste-buffer', '-p', '-r', ...buffer, '-t', pane);
  try {
    return (await runTmux(socket, [['load-buffer', ...buffer, '-'], paste], { input: input.pasted })) === '';
  } finally {
    await runTmux(socket, [['delete-buffer', ...buffer]]);
  }
}

function hexBytes(text: string): string[] {
  return [...Buffer.from(text)].map((byte) => byte.toString(16));
}
