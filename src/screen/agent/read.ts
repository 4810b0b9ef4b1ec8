import { findDialog } from '../dialog.ts';
import type { Dialog, Screen } from '../screen.ts';
import { type Block, blocksOf } from './blocks.ts';
import { type AgentDialog, findAgentDialog } from './dialog.ts';
import { findInputBox, type InputBox } from './input-box.ts';
import type { Markers, MessageKind } from './markers.ts';
import { findClippedDialog, findFieldDialog } from './optionless-dialog.ts';
import { type AgentPage, pageOf, tidyRow } from './rows.ts';

export const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;

interface Message extends Block {
  kind: MessageKind;
}

/** A dialog that its markers know, or a generic one that any program might draw. */
export type ShownDialog = Dialog & Partial<AgentDialog>;

/** What an agent's screen says at one moment. */
export interface AgentScreen {
  markers: Markers;
  dialog: ShownDialog | null;
  /** Null when no input box is in sight. */
  input: InputBox | null;
  isRunning: boolean;
  /**
   * The conversation above the input box or dialog. Rows count from the screen's top, so those of `scrolled` are negative.
   * Null when the screen shows something else, is half drawn, is partly covered or was scrolled back.
   */
  blocks: Block[] | null;
  messages: Message[];
}

/** Where the parts of an agent's screen are. */
export interface AgentLayout {
  markers: Markers;
  page: AgentPage;
  input: InputBox | null;
  dialog: AgentDialog | null;
}

/**
 * Reads the screen of an agent that draws itself in one of these ways. `scrolled` are the lines just above the screen.
 */
export function readAgentScreen(
  screen: Screen,
  ways: readonly [Markers, ...Markers[]],
  scrolled: string[] = [],
): AgentScreen {
  const layouts = ways.map((markers) => layoutOf(screen, markers));
  const layout = layouts.find(({ input, dialog }) => input ?? dialog) ?? layoutOf(screen, ways[0]);
  const { markers, page, input, dialog } = layout;
  const footer = input ? page.rows.slice(input.top).join('\n') : '';
  const blocks = conversationOf(layout, screen, scrolled);
  const newest = blocks?.findLast(({ kind }) => kind === 'spinner' || kind === 'prompt' || kind === 'reply');
  const isRunning =
    newest?.kind === 'spinner' || markers.running.footer?.test(footer) || markers.running.title?.test(screen.title);
  const isObscured = input?.isCompleting || page.rows.some((row) => markers.scrolledBack?.test(row));
  return {
    markers,
    dialog: dialog ?? (input ? null : genericDialog(screen, markers)),
    input,
    isRunning: Boolean(isRunning),
    blocks: isObscured ? null : blocks,
    messages: blocks?.filter(isMessage) ?? [],
  };
}

export function layoutOf(screen: Screen, markers: Markers): AgentLayout {
  const page = pageOf(screen, markers);
  if (page.rows.some((row) => markers.picker?.test(row))) return { markers, page, input: null, dialog: null };

  const field = markers.fieldDialog && findFieldDialog(page, markers.fieldDialog);
  if (field) return { markers, page, input: null, dialog: field };

  const input = findInputBox(page, markers, screen.cursor);
  for (const rule of markers.dialogs) {
    const dialog = findAgentDialog(page, rule, markers.words);
    if (dialog && rule.enter) return { markers, page, input, dialog };
    // Above an input box, a dialog is only quoted.
    if (dialog && (!input || input.top < dialog.bottom)) return { markers, page, input: null, dialog };
  }
  const clipped = !input && markers.clippedDialog ? findClippedDialog(page, markers.clippedDialog) : null;
  return { markers, page, input, dialog: clipped };
}

/** An agent asks more than its markers tell of, such as whether to trust a folder. */
function genericDialog(screen: Screen, { picker }: Markers): AgentScreen['dialog'] {
  const dialog = screen.rows.some((row) => picker?.test(row)) ? null : findDialog(screen);
  return dialog && { ...dialog, isDoubtful: true };
}

function conversationOf(
  { markers, page, input, dialog }: AgentLayout,
  screen: Screen,
  scrolled: string[],
): Block[] | null {
  const end = input?.top ?? dialog?.top;
  if (end === undefined) return null;
  const rows = [...scrolled.map(tidyRow), ...page.rows.slice(0, end)];
  const spansAt = (row: number) => page.spansAt(row - scrolled.length);
  const blocks = blocksOf({ rows, width: page.width, spansAt }, markers);
  // An earlier run may have left its empty input box above its parting text.
  const isOldBox = ({ kind, text, row }: Block): boolean =>
    kind === 'prompt' && Boolean(markers.placeholder?.test(text)) && markers.exitText.test(rows.slice(row).join('\n'));
  return blocks
    .slice(startOfRun(blocks, rows, markers))
    .filter((block) => !isOldBox(block))
    .map((block) => ({ ...block, row: block.row - scrolled.length }))
    .flatMap((block) => (markers.pinsPrompt && screen.alternate ? splitPinned(block, rows[0] ?? '') : [block]))
    .map((block) => (block.kind === 'prompt' && SLASH_COMMAND.test(block.text) ? { ...block, kind: 'other' } : block));
}

/** The first block that the present run drew. Above its banner may stand an earlier run, or the shell's lines. */
function startOfRun(blocks: Block[], rows: string[], { exitText }: Markers): number {
  const banners = blocks.filter(({ kind }) => kind === 'banner');
  const afterExit = banners.findLast(({ row }, index) =>
    exitText.test(rows.slice(banners[index - 1]?.row, row).join('\n')),
  );
  if (afterExit) return blocks.indexOf(afterExit);
  // Prompts with no reply are the `> ` lines of a heredoc, say.
  const above = blocks.slice(0, banners[0] ? blocks.indexOf(banners[0]) : 0);
  return above.some(isMessage) && !above.some(({ kind }) => kind === 'reply') ? above.length : 0;
}

/** A pinned prompt takes one row. Under it come the rows of whatever block is in view. */
function splitPinned(block: Block, topRow: string): Block[] {
  if (block.kind !== 'prompt' || block.row !== 0) return [block];
  const text = topRow.replace(/^\S /, '');
  return [
    { kind: 'prompt', row: 0, text },
    { kind: 'cut', row: 1, text: block.text.slice(text.length).trim() },
  ];
}

export function isMessage(block: Block): block is Message {
  return (block.kind === 'prompt' || block.kind === 'reply' || block.kind === 'error') && block.text !== '';
}
