import type { AgentName } from '../../protocol/types.ts';

/**
 * How one agent draws itself. Every agent shows a conversation with an input box under it, and puts a dialog in the
 * box's place when it needs the user. The patterns see rows without scrollbar, sidebar or variation selectors.
 */
export interface Markers {
  agent: AgentName;
  /** A window title that only this agent sets. It may be stale, so it never counts without an input box or a dialog. */
  title?: RegExp;
  /** Words that only this agent draws, in its input box or below it. */
  signature: RegExp;
  /** The row of its banner that names it. */
  banner: RegExp;
  /** What it prints as it exits. */
  exitText: RegExp;
  /** The input box with its borders, matched against the whole screen (flags `gm`). `draft` is what it holds. */
  input: RegExp;
  /** A draft that is only a hint. A dim draft is one too. */
  placeholder?: RegExp;
  /** Signs of work in the title, or in the input box and below it. A `spinner` block is another. */
  running: { title?: RegExp; footer?: RegExp };
  /** The column where a reply's text starts, and how many more than usual it leaves free on the right. */
  indent: number;
  margin?: number;
  /** The first rule that fits a row starts a block there. A row that fits none continues the block above. */
  blocks: BlockRule[];
  dialogs: DialogRule[];
  /** The options of its dialogs that take the user's own words. A menu with none of them takes no text. */
  words: WordsRule[];
  /** A dialog with only a field, matched against the whole screen down to its end. It has the groups `question` and `typed`. */
  fieldDialog?: RegExp;
  /** A dialog that is cut off at the bottom, matched against the whole screen. It has the group `question`. */
  clippedDialog?: RegExp;
  /** A menu that the user opened, which asks nothing of them. */
  picker?: RegExp;
  /** Shown while the user has scrolled back. */
  scrolledBack?: RegExp;
  /** On the alternate screen, the top row repeats the prompt of the turn in view. */
  pinsPrompt?: boolean;
  /** On the alternate screen, the last column is a scrollbar. */
  hasScrollbar?: boolean;
  /** What it draws over the conversation or beside it, such as tabs or times. It is taken off each row. */
  noise?: RegExp;
  /** A panel on the right, `columns` wide, that is there when the screen shows `sign`. */
  sidebar?: { sign: RegExp; columns: number };
}

export type MessageKind = 'prompt' | 'reply' | 'error';

/** `answer` echoes what the user chose, in its group `answer`. `refusal` tells of a call that was not allowed. */
export type BlockKind = MessageKind | 'banner' | 'spinner' | 'answer' | 'refusal' | 'other';

/**
 * How a row's first mark is drawn, where its words do not tell what it is. `filled` has any background, and `shaded` one
 * that the row's start lacks. `labelled` is bold along with the space after it, as a tool's name is and Markdown is not.
 * `unknown` is a row that was read without its style.
 */
export type Trait = 'bold' | 'dim' | 'italic' | 'struck' | 'filled' | 'shaded' | 'labelled' | 'unknown';

export interface BlockRule {
  /** `turn` is a prompt or a reply, for an agent that draws them alike: the blank rows around it tell which. */
  kind: BlockKind | 'turn';
  /** It has a blank row of its own at each end, as such a prompt does. */
  isPadded?: boolean;
  /** It has at least this many blank rows above it. */
  gap?: number;
  /** Matched at the start of a row, and able to look at the rows after it. What it matches is not part of the text. */
  start: RegExp;
  trait?: Trait;
  /** What the block's later rows start with, in place of an indent as wide as `start`. No other row continues it. */
  gutter?: RegExp;
  /** For an agent that does not indent: the block takes this many paragraphs, whatever they start with. */
  paragraphs?: number;
  /** The block has no bullet, so a paragraph that fits this rule again continues it. */
  isUnmarked?: boolean;
  /** A refusal that is drawn alike for a call that was allowed, and then interrupted. */
  mayBeInterrupt?: boolean;
}

export interface DialogRule {
  /** A row near the bottom that is there for as long as the dialog is open. */
  sign: RegExp;
  /** Its first row, looked for upwards from the options, unless it fills the screen. What it matches is left out. */
  top?: RegExp;
  /**
   * One option, with the groups `label` and, where they are drawn, `number` and `pointer`. The group `box` is what
   * marks it in a multiple choice, unless its label starts with `[ ]`.
   */
  option: RegExp;
  /** An unnumbered last option, which ends a multiple choice. It has the same groups. */
  finish?: RegExp;
  /** In a multiple choice, Enter on any box sends them all. It is offered as a last option with this label. */
  submit?: string;
  /** Its options have no numbers. Where blank rows part them, the rows under each describe it. */
  isSpaced?: boolean;
  /** Only its background marks the selected option. */
  isHighlighted?: boolean;
  /** The options stand side by side on one row. */
  isRow?: boolean;
  /** Which paragraph above the options is the question: `asking` is the first with a question mark. */
  question: 'first' | 'last' | 'asking';
  /** With this many rows above the options it is full, and leaves out the rest without saying so. */
  fullAt?: number;
  /** In its text, the name of a file whose changes it asks about without showing them. */
  unshownFile?: RegExp;
  /** A border to take off each row. */
  border?: RegExp;
  /** The columns that the border takes. */
  margin?: number;
  /** Rows to leave out of the text. */
  noise?: RegExp;
  /** A page that only asks to confirm the answers already given. */
  review?: RegExp;
  /** The dialog stands above a live input box, and these keys move into it. */
  enter?: string[];
}

export interface WordsRule {
  /** The option's label, and what its field shows while it is empty. */
  option: RegExp;
  /** What the dialog must also show, where the label alone does not tell. */
  sign?: RegExp;
  /** The key that opens its field, once the pointer is on it. Without one, the pointer does. */
  opens?: string;
  /**
   * The dialog's rows while the field has the keyboard, with what it holds in the group `typed`. An option that has no
   * field closes the dialog, and the words follow as a prompt.
   */
  field?: RegExp;
  /** The key that chooses it with no words, where Enter does nothing while its field is empty. */
  wordless?: string;
  /** The option says no to a request, and the words say why. */
  isRefusal?: boolean;
}
