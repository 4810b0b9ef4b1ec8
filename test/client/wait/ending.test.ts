import { expect, test } from 'vitest';
import { endingIn } from '../../../src/client/wait/ending.ts';

/** Each event is `kind text`, with `…` if it is running. Its place in the list is its `seq`, from 1. */
function view(tool, activity, lines) {
  const events = lines.map((line, index) => {
    const [kind, text] = line.split(' ');
    return { kind, text: text.replace('…', ''), seq: index + 1, meta: { running: text.endsWith('…') } };
  });
  return { pane: { tool, activity, closed: activity === 'closed' }, events, isWhole: true };
}

const exactly = (after) => ({ after, isExact: true });

test.for([
  ['an idle shell', 'shell', 'idle', ['command a', 'command b', 'error x'], {}, 'done b'],
  ['a shell that has run nothing', 'shell', 'idle', [], {}, 'done'],
  ['a command whose line a gap took', 'shell', 'idle', ['command a', 'gap g', 'output o'], {}, 'done'],
  ['a screen that was only cleared', 'shell', 'idle', ['command a', 'output o', 'gap g'], {}, 'done a'],
  ['a running command', 'shell', 'running', ['command a', 'command b…'], {}, null],
  ['a question', 'shell', 'waiting', ['command a…', 'question q'], {}, 'question q'],
  ['a closed pane', 'shell', 'closed', ['command exit'], {}, 'closed exit'],
  ['a REPL at its prompt', 'shell', 'idle', ['command python…'], {}, 'done python once quiet'],
  ['the first command after a seq', 'shell', 'running', ['command a', 'command b', 'command c…'], exactly(1), 'done b'],
  ['nothing after a seq', 'shell', 'idle', ['command a'], exactly(1), null],
  ['a question from before a seq', 'shell', 'waiting', ['command a…', 'question q'], exactly(2), null],
  ['a pane that closed on an older command', 'shell', 'closed', ['command a'], exactly(1), 'closed'],
  ['all of several commands sent', 'shell', 'idle', ['command a', 'command b', 'command c'], { after: 1 }, 'done c'],
  ['keys that ran nothing', 'shell', 'idle', ['command a'], { after: 1 }, 'done once quiet'],
  ['a notice after an older command', 'shell', 'idle', ['command a', 'notice n'], { after: 1 }, 'done once quiet'],
  ['a turn that has its reply', 'claude', 'idle', ['prompt p', 'tool t', 'reply r'], {}, 'done r'],
  ['a turn that failed', 'claude', 'idle', ['prompt p', 'error e'], {}, 'done e'],
  ['a turn whose reply is still unread', 'claude', 'idle', ['reply r', 'prompt p'], {}, 'done p once quiet'],
  ['an interrupted turn', 'codex', 'idle', ['prompt p', 'tool t'], {}, 'done t once quiet'],
  ['a reply in the middle of a turn', 'codex', 'running', ['prompt p', 'reply r'], {}, null],
  ['an agent that has only been started', 'codex', 'idle', ['command codex…'], {}, 'done once quiet'],
  ['the turn before a seq', 'codex', 'idle', ['prompt p', 'reply r'], exactly(2), null],
])('%s', ([, tool, activity, lines, range, expected]) => {
  const ending = endingIn(view(tool, activity, lines), range);
  const words =
    ending && [ending.reason, ending.event?.text, ending.needsQuiet && 'once quiet'].filter(Boolean).join(' ');
  expect(words).toBe(expected);
});

test('a gap in the output of a command leaves it the last one', () => {
  const flooded = view('shell', 'idle', ['command a', 'gap g', 'output o']);
  flooded.events[0].seq = 3;
  flooded.events[2].seq = 4;
  expect(endingIn(flooded, {}).event.text).toBe('a');
});
