import type { Capture } from '../tmux/capture.ts';
import type { PaneHost } from './host.ts';

/** How tmux-resurrect starts a pane whose contents it has saved. */
const REPLAY = /\bcat\s[^;&|]+(?:;|&&)\s*exec\s/;

/** Whether a pane began by printing what another once showed. That text is history, however new the pane is. */
export function beganWithReplay({ facts }: Capture): boolean {
  return REPLAY.test(facts.startCommand ?? '');
}

/** Whether the shell that follows the replay has taken over. A capture after that is sure to have all of it. */
export async function hasReplayEnded({ facts }: Capture, host: PaneHost): Promise<boolean> {
  const { members } = await host.foreground(facts.pid);
  return members.length > 0 && !members.some(({ argv }) => argv[0] === 'cat' || REPLAY.test(argv.join(' ')));
}
