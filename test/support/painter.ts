import { appendFileSync } from 'node:fs';
import { draw } from '../screen/agent/draw.ts';

/** Gives the output that draws each of an agent's screens in turn: an inline one lets its old rows scroll away. */
export function framesOf(agent) {
  let scrolled = 0;
  return (beats, scene) => {
    const { screen, above } = draw(agent, beats, scene);
    const rows = [...above.slice(scrolled), ...screen.styled].join('\r\n');
    scrolled = Math.max(scrolled, above.length);
    const erase = `\x1b[H${'\x1b[2K\x1b[B'.repeat(screen.height)}\x1b[H`;
    const cursor = `\x1b[${screen.cursor.y + 1};${screen.cursor.x + 1}H`;
    return `${screen.alternate ? '\x1b[?1049h' : ''}\x1b]2;${screen.title}\x07${erase}${rows}${cursor}`;
  };
}

/** Draws an agent's screens in a pane, as the agent would. */
export async function painter(box, pane, agent) {
  const tty = await box.tmux('display', '-p', '-t', pane, '#{pane_tty}');
  const frame = framesOf(agent);
  return (beats, scene) => appendFileSync(tty, frame(beats, scene));
}
