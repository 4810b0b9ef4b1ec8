import { InputParser, type TerminalInput } from './keys.ts';
import type { ScreenSize, StyledLine } from './line.ts';
import { Painter } from './painter.ts';

const ESC_PAUSE_MS = 25;
// The alternate screen, mouse buttons in SGR form and bracketed paste go on; the cursor and wrapping go off.
const ENTER = '\x1b[?1049h\x1b[?1000h\x1b[?1006h\x1b[?2004h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[m\x1b[?7h\x1b[?25h\x1b[?2004l\x1b[?1006l\x1b[?1000l\x1b[?1049l';

export interface Terminal {
  size(): ScreenSize;
  draw(frame: StyledLine[]): void;
  listen(onInput: (input: TerminalInput) => void, onResize: () => void): void;
  close(): void;
}

/** Takes over this process's terminal until the process exits. */
export function openTerminal(): Terminal {
  const { stdin, stdout } = process;
  const painter = new Painter(!process.env.NO_COLOR);
  const size = () => ({ width: stdout.columns || 80, height: stdout.rows || 24 });

  stdin.setRawMode(true).setEncoding('utf8');
  stdout.write(ENTER);
  process.on('exit', () => stdout.write(LEAVE));
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());
  for (const stream of [stdin, stdout]) stream.on('error', () => process.exit());
  stdin.on('end', () => process.exit());

  return {
    size,
    close: () => process.exit(),
    draw: (frame) => stdout.write(painter.paint(frame, size().width)),
    listen(onInput, onResize) {
      const parser = new InputParser();
      const pause = setTimeout(() => parser.flush().forEach(onInput), ESC_PAUSE_MS);
      stdin.on('data', (chunk: string) => {
        parser.push(chunk).forEach(onInput);
        pause.refresh();
      });
      stdout.on('resize', () => {
        painter.forget();
        onResize();
      });
    },
  };
}
