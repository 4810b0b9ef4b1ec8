import type { Client } from '../client/client.ts';
import type { QuestionChanges } from '../client/settling.ts';
import type { Actions } from './actions.ts';
import type { KeyBinding } from './key-bindings.ts';
import type { ScreenSize, StyledLine } from './terminal/line.ts';
import type { Scrollable } from './widgets/scrollable.ts';
import type { TextField } from './widgets/text-field.ts';

export interface View {
  render(size: ScreenSize, isFocused: boolean): StyledLine[];
  /** What the keys do at this moment. Where two claim a key, the first has it. */
  bindings(): KeyBinding[];
  /** What the movement keys move. */
  readonly scrollable?: Scrollable;
  /** What the wheel moves, where that depends on the pointer. */
  scrollableAt?(column: number): Scrollable | undefined;
  /** While there is one, typing goes to it. */
  readonly field?: TextField;
  readonly isHelp?: boolean;
  /** The pane that it is about. A cover closes when that pane is forgotten. */
  readonly paneId?: string;
  dispose?(): void;
}

/** One of the ways to look at a pane. */
export interface Tab extends View {
  /** Shown beside the tabs. */
  status?(): StyledLine;
}

/** It may give a sentence that says how it went. */
export type Task = () => Promise<unknown>;

/** What a view may ask of the popup around it. */
export interface Host {
  readonly client: Client;
  readonly actions: Actions;
  /** The pane that is shown or selected, under whatever covers it. */
  readonly paneId: string | undefined;
  readonly questionChanges: QuestionChanges;
  readonly redraw: () => void;
  /** Shows `progress` while the task runs, then the sentence that it gives or the error that it throws. */
  perform(progress: string, task: Task): void;
  /** Covers everything with a view, until it is closed. */
  open(view: View): void;
  /** Covers only as many of the bottom rows as the view draws. */
  openSheet(view: View): void;
  close(view: View): void;
  showPane(paneId: string, eventId?: string): void;
  quit(): void;
}
