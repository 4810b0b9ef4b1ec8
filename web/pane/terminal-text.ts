import { html } from 'lit';
import { type Colour, hexColour, type SgrSpan, type Style, spansOf } from '../../src/text/sgr.ts';

const FOREGROUND = 'var(--terminal-text)';
const BACKGROUND = 'var(--terminal)';
const NORMAL = ['#30353f', '#f0726d', '#62c989', '#e2b85c', '#6ea4f7', '#c792ea', '#5cc8d0', '#cfd3dc'];
const BRIGHT = ['#8a92a2', '#ff9490', '#86e2a8', '#f5d284', '#9bc0ff', '#ddb3f7', '#8ae3e8', '#ffffff'];
const RULE = /[\u2500-\u259f]{20}\s*$/;
const RIGHT_SIDE = /(?<! ) +[│┃║]? *$/;
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** Captured rows in their colours, a line each, without the blank rows at the end. */
export function terminalText(styled: readonly string[], isWrapped: boolean) {
  const rows = spansOf(styled);
  const used = rows.slice(0, rows.findLastIndex((spans) => spans.some(({ text }) => text.trim())) + 1);
  return used.map(isWrapped ? drawWrappedRow : drawRow);
}

function drawRow(spans: SgrSpan[]) {
  return html`${spans.map(drawSpan)}\n`;
}

/** A frame that is wider than the phone would wrap into debris, so its rules are cut off and its right side is left out. */
function drawWrappedRow(spans: SgrSpan[]) {
  const row = spans.map(({ text }) => text).join('');
  if (RULE.test(row)) return html`<span class="rule">${drawRow(spans)}</span>`;
  let room = row.replace(RIGHT_SIDE, '').length;
  const kept = spans.map(({ text, style }) => {
    const fitting = text.slice(0, room);
    room -= fitting.length;
    return { text: fitting, style };
  });
  return drawRow(kept);
}

/** The style is set as a property: the content security policy forbids the attribute. */
function drawSpan({ text, style }: SgrSpan) {
  return html`<span .style=${cssOf(style)}>${text}</span>`;
}

function cssOf(style: Style): string {
  const colours = [cssColour(style.foreground) ?? FOREGROUND, cssColour(style.background) ?? BACKGROUND];
  const [ink, paper] = style.inverse ? colours.reverse() : colours;
  const lines = [style.underline && 'underline', style.strike && 'line-through'].filter(Boolean);
  const declarations = [
    `color:${style.hidden ? paper : ink}`,
    paper !== BACKGROUND && `background:${paper}`,
    style.bold && 'font-weight:700',
    style.dim && 'opacity:.65',
    style.italic && 'font-style:italic',
    lines.length > 0 && `text-decoration:${lines.join(' ')}`,
  ];
  return declarations.filter(Boolean).join(';');
}

function cssColour(colour: Colour | undefined): string | undefined {
  if (typeof colour !== 'number') return colour;
  if (colour < 16) return [...NORMAL, ...BRIGHT][colour];
  if (colour >= 232) return hexColour(Array(3).fill(8 + (colour - 232) * 10));
  return hexColour([36, 6, 1].map((step) => CUBE_LEVELS[Math.floor((colour - 16) / step) % 6] ?? 0));
}
