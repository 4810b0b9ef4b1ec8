import { clustersOf, isSimple, textWidth } from '../../text/width.ts';
import { fitWidth, type StyledLine } from './line.ts';

const CSI = '\x1b[';

/** Turns each frame into the bytes that change the last one into it. */
export class Painter {
  #shown: string[] = [];

  paint(frame: StyledLine[], width: number): string {
    const rows = frame.map((line) => encode(fitWidth(line, width)));
    const changes = rows.map((row, index) => (row === this.#shown[index] ? '' : `${CSI}${index + 1}H${row}`));
    this.#shown = rows;
    return changes.join('');
  }

  /** After a resize, nothing on the screen can be relied on. */
  forget(): void {
    this.#shown = [];
  }
}

function encode(line: StyledLine): string {
  let bytes = '';
  let column = 0;
  let current: string | undefined;
  for (const { text, style } of line) {
    if (text === '') continue;
    if (style !== current) bytes += `${CSI}${style ? `0;${style}` : ''}m`;
    current = style;
    for (const piece of isSimple(text) ? [text] : clustersOf(text)) {
      const width = textWidth(piece);
      bytes += isSimple(piece) ? piece : pin(piece, column, width);
      column += width;
    }
  }
  return bytes;
}

/**
 * Terminals, and versions of tmux, disagree about emoji, joined characters and recent additions to Unicode. So this
 * blanks a character's cells, draws it, and goes on from the column after it, whatever width the terminal gave it.
 */
function pin(cluster: string, column: number, width: number): string {
  if (width === 0) return '';
  return `${' '.repeat(width)}${CSI}${column + 1}G${cluster}${CSI}${column + width + 1}G`;
}
