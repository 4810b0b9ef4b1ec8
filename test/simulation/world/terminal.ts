import xterm from '@xterm/headless';
import { Excerpt, keyOf } from '../../../src/screen/excerpt.ts';

/** xterm trims its history differently from tmux, so no script prints this much. */
const HISTORY_LIMIT = 5000;

/** A pane's screen and scrollback, captured as tmux would. */
export class Terminal {
  title = '';
  #xterm;

  constructor(width, height) {
    const options = { allowProposedApi: true, convertEol: true, scrollOnEraseInDisplay: true };
    this.#xterm = new xterm.Terminal({ cols: width, rows: height, scrollback: HISTORY_LIMIT, ...options });
    this.#xterm.onTitleChange((title) => {
      this.title = title;
    });
  }

  get size() {
    return { width: this.#xterm.cols, height: this.#xterm.rows };
  }

  get historySize() {
    return this.#xterm.buffer.normal.baseY;
  }

  fitsCursorLine(width) {
    const { active } = this.#xterm.buffer;
    return active.cursorX < width && !active.getLine(active.baseY + active.cursorY).isWrapped;
  }

  write(text) {
    // The public `write` waits for a real timer.
    this.#xterm._core._inputHandler.parse(text);
  }

  resize(width, height) {
    this.#xterm.resize(width, height);
  }

  capture({ rows, skip }) {
    const { active, normal } = this.#xterm.buffer;
    const { historySize, size } = this;
    const shown = range(active.baseY, active.baseY + size.height).map((row) => active.getLine(row));
    const screen = {
      ...size,
      rows: shown.map((line) => line.translateToString(true).trimEnd()),
      styled: shown.map(styledText),
      wraps: shown.map((_, row) => active.getLine(active.baseY + row + 1)?.isWrapped ?? false),
      cursor: { x: active.cursorX, y: active.cursorY },
      alternate: active !== normal && active.type === 'alternate',
      title: this.title,
    };

    const rowAt = (row) => ({
      text: normal.getLine(row).translateToString(true),
      wraps: normal.getLine(row + 1)?.isWrapped ?? false,
    });
    const extent = { ...size, historySize, historyLimit: HISTORY_LIMIT, oldestKey: keyOf(rowAt(0).text) };
    const firstRow = Math.max(0, historySize - rows - skip);
    const read = range(firstRow, skip > 0 ? historySize - skip : historySize + size.height).map(rowAt);
    const cursor = skip > 0 ? null : { row: historySize + normal.cursorY, column: normal.cursorX };
    return { screen, excerpt: new Excerpt(extent, firstRow, read, cursor) };
  }
}

function range(from, to) {
  return Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
}

/** Only the styles that readers go by: a background, a line through the text, and the reverse of a paste. */
function styledText(line) {
  const text = line.translateToString(true);
  const isPasted = text !== '' && line.getCell(Math.min(text.length, line.length) - 1).isInverse();
  if (!text.includes('┃') && !line.getCell(5).isStrikethrough() && !isPasted) return text;
  let styled = '';
  let style = '\x1b[0m';
  for (let column = 0, cell = line.getCell(0); column < text.length; cell = line.getCell(++column, cell)) {
    const background = cell.isBgDefault() ? '' : `;48;5;${cell.getBgColor()}`;
    const next = `\x1b[0${background}${cell.isStrikethrough() ? ';9' : ''}${cell.isInverse() ? ';7' : ''}m`;
    styled += (next === style ? '' : next) + (cell.getChars() || ' ');
    style = next;
  }
  return `${styled}\x1b[0m`;
}
