import { textWidth } from '../../text/width.ts';
import type { ShellLine } from './entries.ts';
import type { Prompts } from './prompts.ts';

/** No pane that anybody types in is narrower, so a shorter line says nothing about an old width. */
export const MIN_WIDTH = 30;
/** tmux's own, for a session that no client has sized yet. */
const DEFAULT_WIDTH = 80;

/**
 * zsh wraps a long command in a way that tmux does not record, so its rows come as separate lines, and stay so when the
 * pane's width changes. This joins a prompt line that reaches one of `widths` with the next. A row that is one short
 * may have ended in a space, unless `typed`, the command as it was last seen at rest, shows that it ends there.
 */
export function joinHandWraps(
  lines: readonly ShellLine[],
  prompts: Prompts,
  widths: readonly number[],
  typed: string | undefined,
): ShellLine[] {
  const joined: ShellLine[] = [];
  const [width = 0] = widths;
  /** The width at which the line before was cut, and how many cells it left empty. */
  let cut: { width: number; spare: number } | null = null;

  for (const [index, line] of lines.entries()) {
    const open = joined.at(-1);
    const cells = cellsOf(line);
    const isText = !line.echo && !line.isLineless && (line.role !== 'output' || line.reported !== undefined);
    const split = isText ? prompts.split(line.text, width) : null;
    // After a resize, the prompt can be drawn again straight under a row that was cut.
    const isHeader: boolean =
      cut !== null && prompts.mayBeHeader(line.text, '') && prompts.isOwn(lines[index + 1]?.text ?? '');
    const goesOn: boolean =
      cut !== null && !split && !isHeader && !line.reported && (cut.spare === 0 || line.text !== '');
    if (open && goesOn)
      open.text += (cut?.spare === 1 && textWidth([...line.text][0] ?? '') === 1 ? ' ' : '') + line.text;
    else joined.push({ ...line });
    if (cut && goesOn) prompts.wrapWidths.add(cut.width);

    const isCommand: boolean = goesOn || (split !== null && split.command !== '' && line.text.endsWith(split.command));
    const possible: readonly number[] = goesOn && cut ? [cut.width] : widths;
    const reached = possible.find((edge) => edge === cells) ?? possible.find((edge) => edge === cells + 1);
    const endsHere = reached === cells + 1 && typed !== undefined && joined.at(-1)?.text.endsWith(typed);
    cut = isCommand && !endsHere && reached !== undefined ? { width: reached, spare: reached - cells } : null;
  }
  return joined;
}

/** The widths that a pane had before it was first seen, as far as the long commands in its scrollback give them away. */
export function inferWidths(lines: readonly ShellLine[], prompts: Prompts, width: number): number[] {
  const commands = lines.flatMap((line, index) => {
    const cells = cellsOf(line);
    const command = cells >= MIN_WIDTH ? prompts.split(line.text, width)?.command : undefined;
    const next = lines[index + 1];
    const mayGoOn = command && line.text.endsWith(command) && next?.text && !prompts.split(next.text, width);
    return mayGoOn ? [{ cells, text: line.text, next, index }] : [];
  });
  const longest = commands.reduce((most, { cells }) => Math.max(most, cells), 0);
  const beforeSplit = [DEFAULT_WIDTH, 2 * width, 2 * width + 1, 2 * width + 2];

  const widths = commands.flatMap(({ cells, text, next, index }) => {
    // Output often repeats a command's arguments, and so shows what belongs together.
    const [before, after] = [/\S*$/.exec(text.slice(-100))?.[0], /^ *\S*/.exec(next.text)?.[0]];
    const isRepeated = (words: string): boolean =>
      lines.slice(index + 2, index + 12).some((line) => line.text.includes(words));
    const isTooWide = cells > width && cells === longest;
    if (isRepeated(`${before}${after}`) || (cellsOf(next) === cells && !text.endsWith(next.text.trim())))
      return [cells];
    if (isRepeated(`${before} ${after}`)) return [cells + 1];
    return isTooWide ? beforeSplit.filter((edge) => edge === cells || edge === cells + 1) : [];
  });
  return [...new Set(widths)];
}

function cellsOf({ text }: ShellLine): number {
  return textWidth(text.slice(0, 2000));
}
