import { plainText } from './text.ts';

/** A number in the 256-colour palette, or `#rrggbb`. */
export type Colour = number | string;

/** Bright black, the colour cube's greys, and the middle of the grey ramp. */
const GREYS = new Set([8, 59, 102, 145, ...Array.from({ length: 12 }, (_, step) => 238 + step)]);

export interface Style {
  foreground?: Colour;
  background?: Colour;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
  hidden?: boolean;
  strike?: boolean;
}

export interface SgrSpan {
  text: string;
  style: Style;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: an SGR sequence starts with ESC
const SGR = /\x1b\[([\d;:]*)m/;

const ATTRIBUTES: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  7: { inverse: true },
  8: { hidden: true },
  9: { strike: true },
  21: { underline: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  28: { hidden: false },
  29: { strike: false },
  39: { foreground: undefined },
  49: { background: undefined },
};

/** Turns captured rows into runs of plain text. The style carries from row to row; other escapes are dropped. */
export function spansOf(rows: readonly string[]): SgrSpan[][] {
  let style: Style = {};
  return rows.map((row) => {
    const spans: SgrSpan[] = [];
    for (const [index, part] of row.split(SGR).entries()) {
      const isText = index % 2 === 0;
      if (!isText) style = restyle(style, part.split(';'));
      const text = isText ? plainText(part) : '';
      if (text) spans.push({ text, style });
    }
    return spans;
  });
}

function restyle(current: Style, parameters: string[]): Style {
  let style = current;
  const remaining = parameters.values();
  for (const parameter of remaining) {
    const [code = 0, ...details] = parameter.split(':').map(Number);
    style = code === 0 ? {} : { ...style, ...effectOf(code, details, remaining) };
  }
  return style;
}

function effectOf(code: number, details: number[], remaining: Iterator<string>): Style | undefined {
  if (code === 4) return { underline: details[0] !== 0 };
  if (code === 38 || code === 48 || code === 58) {
    const colour = extendedColour(details.length > 0 ? details : takeColourDetails(remaining));
    if (code === 58) return undefined;
    return code === 38 ? { foreground: colour } : { background: colour };
  }
  const shade = code % 10;
  const family = shade < 8 ? code - shade : 0;
  if (family === 30 || family === 90) return { foreground: family === 90 ? shade + 8 : shade };
  if (family === 40 || family === 100) return { background: family === 100 ? shade + 8 : shade };
  return ATTRIBUTES[code];
}

/** Written with semicolons, a colour's details are the parameters that follow it. */
function takeColourDetails(remaining: Iterator<string>): number[] {
  const take = () => Number(remaining.next().value ?? 0);
  const space = take();
  return space === 2 ? [space, take(), take(), take()] : [space, take()];
}

function extendedColour([space, ...values]: number[]): Colour | undefined {
  const bytes = values.map((value) => Math.min(value, 255));
  if (space === 5) return bytes[0];
  return space === 2 && bytes.length >= 3 ? hexColour(bytes.slice(-3)) : undefined;
}

export function hexColour(channels: number[]): string {
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/** A captured row without its text. */
export function stylesOnly(row: string): string {
  return row.match(new RegExp(SGR, 'g'))?.join('') ?? '';
}

/** Whether text in this style is dim, or of a grey well short of black and white, as hints and suggestions are. */
export function isGrey({ dim, foreground }: Style): boolean {
  if (typeof foreground !== 'string') return Boolean(dim) || GREYS.has(foreground ?? 0);
  const channels = [1, 3, 5].map((at) => Number.parseInt(foreground.slice(at, at + 2), 16));
  const [low, high] = [Math.min(...channels), Math.max(...channels)];
  return Boolean(dim) || (high - low <= 40 && high >= 80 && high <= 180);
}
