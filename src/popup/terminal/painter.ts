import { clustersOf, isSimple, textWidth } from '../../text/width.ts';
import { fitWidth, type Span, type StyledLine } from './line.ts';

const CSI = '\x1b[';
const COLOUR = /(?<=^|;)(?:([345])8;(?:5;\d+|2;\d+;\d+;\d+)|([349]|10)\d)(?=;|$)/g;

/** Turns each frame into the bytes that change the last one into it. */
export class Painter {
  #shown: string[] = [];

  constructor(private readonly hasColour = true) {}

  paint(frame: StyledLine[], width: number): string {
    const rows = frame.map((line) => encode(fitWidth(this.hasColour ? line : line.map(withoutColour), width)));
    const changes = rows.map((row, index) => (row === this.#shown[index] ? '' : `${CSI}${index + 1}H${row}`));
    this.#shown = rows;
    return changes.join('');
  }

  /** After a resize, nothing on the screen can be relied on. */
  forget(): void {
    this.#shown = [];
  }
}

/** A background, which is how a match is marked, becomes inverse. */
function withoutColour(span: Span): Span {
  const style = span.style?.replace(COLOUR, (_, extended, basic) =>
    ['4', '10'].includes(extended ?? basic) ? '7' : '',
  );
  return { ...span, style: style?.split(';').filter(Boolean).join(';') };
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
