import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { converse } from '../agents/stores/index.ts';
import { STORY } from '../agents/stores/story.ts';
import { bodyOf } from '../support/history.ts';
import { painter } from '../support/painter.ts';
import { CLEAR, panePath, Sandbox, until } from '../support/sandbox.ts';

const SHELLS = {
  bash: `env PS1='dev@box:~$ ' HISTFILE=/dev/null bash --norc --noprofile`,
  'bash-two-lines': String.raw`env PS1='┌──(dev㉿box)-[~]\n└─$ ' HISTFILE=/dev/null bash --norc --noprofile`,
  zsh: `env PROMPT='dev@box ~ %% ' RPROMPT='[%?]' zsh -f`,
  fish: `fish --no-config --private -C 'set fish_greeting; function fish_prompt; echo -n "dev@box ~> "; end'`,
};
const TURN = [{ prompt: 'Why is the kettle slow?' }, { shell: 'sh boil.sh' }, { reply: 'The lid was off.' }];

const box = new Sandbox();

beforeAll(async () => {
  const status = 'printf \'{"sessionId":"%s"}\' "$1" > ~/.claude/sessions/$$.json';
  writeFileSync(join(box.home, 'claude'), `#!/bin/sh\n${status}\necho started\nread -r _\n`, { mode: 0o700 });
  writeFileSync(join(box.home, 'ask'), 'printf "Pour it? [y/N] "; read -r answer; echo "poured: $answer"\n');
  writeFileSync(join(box.home, 'boil'), 'echo heating; echo "Error: no water" >&2; exit 1\n');
  mkdirSync(join(box.home, '.claude/sessions'), { recursive: true });
  await box.pane();
  await box.start();
});
afterAll(() => box.close());

/** A pane's log without what differs from run to run: ids and times, and the output events of a slow run. */
async function logOf(pane) {
  const events = (await box.events(pane)).filter(({ kind }) => kind !== 'output');
  const lines = events.map(async (event) => {
    const { kind, text, source, historical, file, meta = {} } = event;
    const { question, entry, duration_ms, ...facts } = meta;
    const body = await bodyOf(box, pane, event);
    return JSON.stringify({ kind, text, source, historical, file, ...facts, body });
  });
  return `${(await Promise.all(lines)).join('\n')}\n`;
}

function driver(expect, pane) {
  const reaches = (state) => until(async () => expect(await box.state(pane)).toMatchObject(state));
  const ended = async () => (await box.events(pane, 'command')).filter(({ meta }) => !meta.running).length;
  return {
    reaches,
    /** Types a line, lets the daemon see it, enters it, and waits for the command's end. */
    async run(command, meanwhile = async () => {}) {
      const before = await ended();
      await box.tmux('send-keys', '-t', pane, '-l', command);
      await box.shows(pane, command.slice(-8));
      for (const _ of [1, 2]) await box.get(`${panePath(pane)}/scrollback`);
      await box.type(pane, '');
      await meanwhile();
      await until(async () => expect(await ended()).toBe(before + 1));
      await reaches({ activity: 'idle', tool: 'shell' });
    },
  };
}

describe.concurrent('the log is as it was recorded', () => {
  test.for(Object.keys(SHELLS))('%s', async (shell, { expect }) => {
    const pane = await box.pane(SHELLS[shell]);
    const { run, reaches } = driver(expect, pane);
    await box.shows(pane, /[$%>]\s/);
    await reaches({ activity: 'idle' });
    for (const command of ['echo one', 'echo one', 'seq 30', 'sh boil', `echo ${'wrap '.repeat(20)}end`]) {
      await run(command);
    }
    await run('sh ask', async () => {
      await reaches({ activity: 'waiting' });
      await box.type(pane, 'y');
    });
    await run('echo 日本語');
    if (shell === 'bash') {
      await run(CLEAR);
      await run('echo after');
    }
    await expect(await logOf(pane)).toMatchFileSnapshot(`recorded-logs/${shell}.jsonl`);
  });

  test.for(['claude', 'codex', 'opencode', 'gemini', 'qwen', 'kimi'])(
    '%s, by its screen',
    async (agent, { expect }) => {
      const pane = await box.pane('sleep 600');
      const { reaches } = driver(expect, pane);
      const paint = await painter(box, pane, agent);
      paint([]);
      await reaches({ tool: agent, activity: 'idle' });
      paint(TURN.slice(0, 1), { state: 'running' });
      await reaches({ activity: 'running' });
      paint(TURN.slice(0, 1), { state: 'asking', command: 'sh boil.sh' });
      await reaches({ activity: 'waiting' });
      paint(TURN);
      await reaches({ activity: 'idle', headline: 'The lid was off.' });
      await expect(await logOf(pane)).toMatchFileSnapshot(`recorded-logs/${agent}.jsonl`);
    },
  );

  test('an agent that is bound to its transcript, between two commands', async ({ expect }) => {
    const id = '00000000-0000-4000-8000-000000000001';
    const conversation = converse('claude', box.home, { id, cwd: box.home, beats: [], time: Date.now() });
    const pane = await box.pane();
    const { run, reaches } = driver(expect, pane);
    await run('echo before');
    await run(`./claude ${id}`, async () => {
      await reaches({ conversation: id });
      conversation.time = Date.now();
      conversation.tell(...STORY);
      await reaches({ headline: expect.stringContaining('Thanks') });
      await box.type(pane, '');
    });
    await run('echo after');
    await expect(await logOf(pane)).toMatchFileSnapshot('recorded-logs/bound.jsonl');
  });
});
