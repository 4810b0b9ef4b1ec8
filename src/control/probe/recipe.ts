import type { PaneStatus } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneInput } from '../../tmux/keyboard.ts';
import type { ProbedProgram } from './foreground.ts';

/** How to read one kind of program's own history and leave it as it was. `run.ts` carries it out. */
export interface Recipe {
  /** What it reads, to follow "Read". */
  reads: string;
  suits(subject: ProbedPane): boolean;
  /** Unless all hold, the pane could not be restored, and no key is sent. */
  preconditions: Precondition[];
  /** What the screen must show before any key. */
  expects(screen: Screen, screens: ProbeScreens): boolean;
  /** Whether the user's typing explains a change between two screens that no key of the probe came between. */
  showsTyping?(earlier: Screen, later: Screen): boolean;
  steps: ProbeStep[];
  /** It must work from wherever the steps are cut short. The last one's `until` says that the program is back. */
  wayBack: ProbeStep[];
  /** The rows that must end up as they were found; without it, all of them. */
  view?(screen: Screen, screens: ProbeScreens): string[];
  /**
   * For a program on the main screen, whose drawing would push rows into tmux's history. The probe runs on the
   * alternate screen instead, which starts with this terminal output.
   */
  backdrop?(found: Screen): string;
  /** Terminal output that puts back something which the program draws only once. */
  retouch?(found: Screen, now: Screen): string;
  /** `hasGap` says that some of what was seen could not be joined to the rest. `unread` follows "without". */
  readFindings(screens: ProbeScreens): Findings & { hasGap?: boolean; unread?: string };
}

/** A pane as a probe finds it. */
export interface ProbedPane {
  status: PaneStatus;
  screen: Screen;
  foreground: ProbedProgram;
  takesMouse: boolean;
}

export interface Precondition {
  holds(subject: ProbedPane): boolean | Promise<boolean>;
  /** A clause, to follow "Nothing was sent:". */
  otherwise: string;
}

export interface ProbeStep {
  press: PaneInput | ((screens: ProbeScreens) => PaneInput);
  /** Asked before each press: once it holds, the step is over. */
  until?(screen: Screen, screens: ProbeScreens): boolean;
  /** The most presses; one by default. */
  limit?: number;
  /** How many presses in a row may leave the screen unchanged before the step is over; one by default. */
  patience?: number;
  /** Each press must change the screen, so a slow program is waited for. */
  mustMove?: boolean;
}

/** What a probe has seen so far. */
export interface ProbeScreens {
  found: ProbedPane;
  /** The screen after each press of `steps`, in order. */
  frames: Frame[];
}

export interface Frame extends Screen {
  pressed: PaneInput;
}

export type Findings =
  { messages: { kind: 'prompt' | 'reply'; text: string }[] } | { commands: string[] } | { lines: string[] };
