import { draw } from '../../screen/agent/draw.ts';
import { LOOKS } from '../../screen/agent/looks.ts';

export const AGENTS = ['claude', 'codex', 'opencode', 'gemini', 'qwen', 'kimi'];

/** A person starts an agent, has a turn or two with it, and leaves it. `asks` is the chance of a dialog in a turn. */
export function agentSession(shell, transcripts, agent, { isBound = false, asks = 0.6, turns = undefined } = {}) {
  const { truth, random, pane } = shell;
  const { alternate, exitText } = LOOKS[agent];
  return shell.run(agent, async () => {
    shell.command.isAgent = true;
    const tell = isBound ? transcripts.create(agent, pane.job.pid) : () => {};
    const paint = painter(shell, agent);
    const beats = [];
    const say = (kind, text) => {
      beats.push({ [kind]: text });
      truth.add(kind, text, { isBound });
      tell(kind, text);
    };

    await shell.pause(0, 300);
    await paint(beats);
    for (let left = turns ?? random.int(1, 2); left > 0; left--) {
      await shell.rest();
      say('prompt', `Why is ${truth.word()} so slow to boil`);
      await paint(beats, { state: 'running' });
      await shell.rest();
      if (random.chance(asks)) {
        const command = `brew ${truth.word()}`;
        const asked = truth.add('question', command, { options: LOOKS[agent].options });
        await paint(beats, { state: 'asking', command });
        await shell.rest();
        beats.push({ shell: command });
        await paint(beats, { state: 'running', tick: 1 });
        asked.answeredAt = shell.clock.now();
        await shell.pause(0, 300);
      }
      say('reply', `The lid of ${truth.word()} was off.`);
      await paint(beats);
    }
    await shell.rest();
    await shell.write(`${alternate ? '\x1b[?1049l' : paint.toEnd()}\x1b]2;\x07${exitText.join('\n')}\n`);
    await shell.pause(0, 50);
  });
}

/** Draws each frame over the last: a full-screen agent's row by row, and an inline one's from its first changed row. */
function painter(shell, agent) {
  const { alternate } = LOOKS[agent];
  let drawn = [];
  let cursorRow = 0;
  const moveTo = (row) => `\r${row < cursorRow ? `\x1b[${cursorRow - row}A` : '\n'.repeat(row - cursorRow)}`;

  const paint = (beats, scene = {}) => {
    const { width, height } = shell.pane.terminal.size;
    const { screen } = draw(agent, beats, { ...scene, width, height: alternate ? height : 200 });
    const { styled, cursor } = screen;
    const title = `\x1b]2;${screen.title}\x07`;
    if (alternate) {
      const rows = styled.map((row, index) => `\x1b[${index + 1}H\x1b[2K${row}`).join('');
      const opening = drawn.length === 0 ? '\x1b[?1049h' : '';
      drawn = styled;
      return shell.write(`${opening}${title}${rows}\x1b[${cursor.y + 1};${cursor.x + 1}H`);
    }

    const rows = styled.slice(0, Math.max(cursor.y, styled.findLastIndex(Boolean)) + 1);
    const from = rows.findIndex((row, index) => row !== drawn[index] || index === rows.length - 1);
    const redrawn = `${moveTo(from)}\x1b[J${rows.slice(from).join('\n')}`;
    cursorRow = rows.length - 1;
    const placed = `${moveTo(cursor.y)}\x1b[${cursor.x + 1}G`;
    [drawn, cursorRow] = [rows, cursor.y];
    return shell.write(title + redrawn + placed);
  };
  return Object.assign(paint, { toEnd: () => moveTo(drawn.length) });
}
