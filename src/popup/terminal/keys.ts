export type TerminalInput =
  /** `name` is the character typed, or a name in tmux's spelling such as `Enter`, `Up` or `C-d`. */
  | { type: 'key'; name: string }
  | { type: 'paste'; text: string }
  | { type: 'click'; column: number; row: number }
  | { type: 'wheel'; column: number; row: number; direction: 1 | -1 };

const ESC = '\x1b';
const PASTE_START = `${ESC}[200~`;
const PASTE_END = `${ESC}[201~`;
const TOKEN = new RegExp(`^(?:${ESC}(?:\\[[0-?]*[ -/]*[@-~]|O[@-~])|.)`, 'su');
const UNFINISHED = new RegExp(`^${ESC}(?:\\[[0-?]*|O)?$`);
const MOUSE_PRESS = /^\[<(\d+);(\d+);(\d+)M$/;
const MOUSE_MODIFIERS = 0b11100;

const CONTROL_KEYS: Record<string, string> = {
  [ESC]: 'Esc',
  '\r': 'Enter',
  '\n': 'Enter',
  '\t': 'Tab',
  ' ': 'Space',
  '\b': 'BSpace',
  '\x7f': 'BSpace',
};

const SEQUENCE_KEYS: Record<string, string> = {
  A: 'Up',
  B: 'Down',
  C: 'Right',
  D: 'Left',
  H: 'Home',
  F: 'End',
  Z: 'BTab',
  '1~': 'Home',
  '3~': 'Delete',
  '4~': 'End',
  '5~': 'PgUp',
  '6~': 'PgDn',
};

/** Turns what a terminal sends into keys, pastes and mouse actions, however it is cut into chunks. */
export class InputParser {
  #pending = '';

  push(chunk: string): TerminalInput[] {
    const inputs: TerminalInput[] = [];
    this.#pending += chunk;
    for (let token = this.#take(); token; token = this.#take()) inputs.push(...decode(token));
    return inputs;
  }

  /** To be called after a pause: an Esc that nothing has followed is the key itself. */
  flush(): TerminalInput[] {
    if (this.#pending !== ESC) return [];
    this.#pending = '';
    return decode(ESC);
  }

  #take(): string {
    const token = this.#pending.slice(0, tokenLength(this.#pending));
    this.#pending = this.#pending.slice(token.length);
    return token;
  }
}

/** Zero while the first token is incomplete. */
function tokenLength(text: string): number {
  if (UNFINISHED.test(text)) return 0;
  if (!text.startsWith(PASTE_START)) return TOKEN.exec(text)?.[0].length ?? 0;
  const end = text.indexOf(PASTE_END);
  return end < 0 ? 0 : end + PASTE_END.length;
}

function decode(token: string): TerminalInput[] {
  if (token.startsWith(PASTE_START)) {
    return [{ type: 'paste', text: token.slice(PASTE_START.length, -PASTE_END.length).replace(/\r\n?/g, '\n') }];
  }
  const mouse = MOUSE_PRESS.exec(token.slice(1));
  if (mouse) return decodeMouse(Number(mouse[1]) & ~MOUSE_MODIFIERS, Number(mouse[2]) - 1, Number(mouse[3]) - 1);
  const name = CONTROL_KEYS[token] ?? keyName(token);
  return name ? [{ type: 'key', name }] : [];
}

function decodeMouse(button: number, column: number, row: number): TerminalInput[] {
  if (button === 0) return [{ type: 'click', column, row }];
  if (button === 64 || button === 65) return [{ type: 'wheel', column, row, direction: button === 64 ? -1 : 1 }];
  return [];
}

function keyName(token: string): string | undefined {
  if (token.startsWith(ESC)) return SEQUENCE_KEYS[token.slice(2)];
  if (token < ' ') return `C-${String.fromCharCode(token.charCodeAt(0) + 0x60)}`;
  return token;
}
