import type { Client } from '../client/client.ts';
import type { Actions } from './actions.ts';
import type { Line, Size } from './terminal/line.ts';
import type { Scrollable } from './widgets/scrollable.ts';
import type { TextField } from './widgets/text-field.ts';

/** The help screen and the footer are both made from these, so neither can drift from what the keys do. */
export interface Binding {
  keys: string[];
  help: string;
  /** A word or two for the footer. Without one the key shows only in the help. */
  hint?: string;
  run(key: string): void;
}

export interface View {
  render(size: Size, isFocused: boolean): Line[];
  /** What the keys do at this moment. Where two claim a key, the first has it. */
  bindings(): Binding[];
  /** What the movement keys move. */
  readonly scrollable?: Scrollable;
  /** What the wheel moves, where that depends on the pointer. */
  scrollableAt?(column: number): Scrollable | undefined;
  /** While there is one, typing goes to it. */
  readonly field?: TextField;
  readonly isHelp?: boolean;
  dispose?(): void;
}

/** One of the ways to look at a pane. */
export interface Tab extends View {
  /** Shown beside the tabs. */
  status?(): Line;
}

/** It may give a sentence that says how it went. */
export type Task = () => Promise<unknown>;

/** What a view may ask of the popup around it. */
export interface Host {
  readonly client: Client;
  readonly actions: Actions;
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

/** The bindings, if they apply at the moment. */
export function when(applies: unknown, ...bindings: Binding[]): Binding[] {
  return applies ? bindings : [];
}

/** Leaves each key only with the first binding that claims it. */
export function unshadowed(bindings: Binding[]): Binding[] {
  const ownerOf = (key: string) => bindings.find(({ keys }) => keys.includes(key));
  return bindings
    .map((binding) => ({ ...binding, keys: binding.keys.filter((key) => ownerOf(key) === binding) }))
    .filter(({ keys }) => keys.length > 0);
}
