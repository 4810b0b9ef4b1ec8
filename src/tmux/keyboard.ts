import { shellQuote } from '../text/shell-quote.ts';
import { randomId } from '../text/text.ts';
import { OBSTACLES } from './input-state.ts';
import { type Landmarks, landmarksFormat } from './landmarks.ts';
import { runTmux } from './run.ts';

/** A key by its tmux name, characters as if typed, or text in a bracketed paste where the program asks for those. */
export type PaneInput = { key: string } | { typed: string } | { pasted: string };

const ANY_OBSTACLE = Object.keys(OBSTACLES)
  .map((flag) => `#{${flag}}`)
  .reduce((either, flag) => `#{||:${either},${flag}}`);

/** Why input was not given: one of `OBSTACLES`, or a screen that has lost its landmarks. */
type Hindrance = 'obstructed' | 'changed';

/** Gives input to a pane's program. tmux checks for a hindrance in the same instant, with no pane output in between. */
export async function deliver(
  socket: string,
  pane: string,
  input: PaneInput,
  landmarks?: Landmarks,
): Promise<Hindrance | null> {
  const isChanged = landmarks ? `#{?${landmarksFormat(landmarks)},0,1}` : '0';
  const unlessHindered = (...command: string[]) => [
    ...['if-shell', '-F', '-t', pane, `#{||:${ANY_OBSTACLE},${isChanged}}`],
    shellQuote('display-message', '-p', '-t', pane, `#{?${ANY_OBSTACLE},obstructed,changed}`),
    shellQuote(...command),
  ];
  const run = async (...call: Parameters<typeof runTmux>) => ((await runTmux(...call)) || null) as Hindrance | null;
  if (!('pasted' in input)) {
    const keys = 'key' in input ? ['--', input.key] : ['-H', ...hexBytes(input.typed)];
    return run(socket, [unlessHindered('send-keys', '-t', pane, ...keys)]);
  }

  // Through stdin the text is never parsed, and shows in neither `ps` nor tmux's message log.
  const buffer = ['-b', `panelog-${randomId()}`];
  const paste = unlessHindered('paste-buffer', '-p', '-r', ...buffer, '-t', pane);
  try {
    return await run(socket, [['load-buffer', ...buffer, '-'], paste], { input: input.pasted });
  } finally {
    await runTmux(socket, [['delete-buffer', ...buffer]]);
  }
}

function hexBytes(text: string): string[] {
  return [...Buffer.from(text)].map((byte) => byte.toString(16));
}
