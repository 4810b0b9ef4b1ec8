import { plainText } from '../../../src/text/text.ts';
import { textWidth } from '../../../src/text/width.ts';
import { LOOKS } from './looks.ts';

/**
 * An agent's screen, and the rows above it. `beats` are `{prompt}`, `{reply}`, `{shell}` and `{refused}`; `state` is
 * `idle`, `running` or `asking` for leave to run `command`; `back` scrolls a full-screen agent up by some rows.
 */
export function draw(agent, beats, scene = {}) {
  const { state = 'idle', width = 80, height = 24, draft = '', command = 'brew oolong', tick = 0, back = 0 } = scene;
  const look = LOOKS[agent];
  const { selected = 0, options = look.options } = scene;
  const blocks = [look.banner(width), ...beats.map((beat) => blockOf(look, beat, width))];
  if (beats.length > 0) blocks.push(state === 'idle' ? look.ending : look.spinner(tick));
  const conversation = blocks.filter((rows) => rows.length > 0).flatMap((rows) => [...rows, '']);
  const bottom = state === 'asking' ? look.dialog(command, options, selected, width) : look.box(draft, width, state);
  const all = ['', ...conversation.slice(0, Math.max(0, conversation.length - back)), ...bottom];
  const screen = screenOf(all.slice(-height), { width, height, alternate: look.alternate, title: look.title(state) });
  return { screen, above: look.alternate ? [] : all.slice(0, -height).map(plainText) };
}

/** A screen from its rows, with `▮` where the cursor is. */
export function screenOf(drawn, { width = 80, height = drawn.length, alternate = false, title = '' } = {}) {
  const y = drawn.findLastIndex((row) => row.includes('▮'));
  const x = textWidth(plainText(drawn[y] ?? '').split('▮')[0]);
  const styled = Array.from({ length: height }, (_, row) => (drawn[row] ?? '').replace('▮', ''));
  const rows = styled.map((row) => plainText(row).trimEnd());
  return { rows, styled, width, height, cursor: { x, y: Math.max(0, y) }, alternate, title };
}

function blockOf(look, { prompt, reply, shell, refused }, width) {
  if (shell) return look.tool(shell, width);
  if (refused) return look.refused(refused, width);
  const [bullet, margin, frame = (rows) => rows] = prompt ? look.prompt : look.reply;
  const rows = (prompt ?? reply).split('\n').flatMap((paragraph) => wrap(paragraph, width - margin));
  return frame(rows.map((row, index) => (index === 0 ? bullet : ' '.repeat(textWidth(bullet))) + row));
}

function wrap(text, width) {
  const rows = [];
  for (const word of text.split(' ')) {
    const joined = `${rows.at(-1)} ${word}`;
    if (rows.length > 0 && textWidth(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(word);
  }
  return rows;
}
