import type { Archiving } from '../protocol/history.ts';

/** What tmux says about a pane, read in the same instant as its screen. */
export interface PaneFacts {
  id: string;
  /** The pane's first process. It changes on `respawn-pane`. */
  pid: number;
  /** The name of the foreground process group's leader. */
  command: string;
  cwd: string;
  tty: string;
  /** The process has ended and `remain-on-exit` keeps the pane. */
  dead: boolean;
  /** How it ended, once tmux knows. A signal counts as in a shell: 128 and its number. */
  exitCode?: number;
  /** The options are read with the screen, so that nothing is archived that was printed after they said not to. */
  archiving?: Archiving;
  startCommand?: string;
}
