import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PaneStore } from '../../../src/log/pane-store.ts';
import { AgentPanes } from '../../../src/pane/agent/panes.ts';
import { TmuxReader } from '../../../src/tmux/reader.ts';
import { realSystem } from '../../../src/watch/real-system.ts';
import { Watcher } from '../../../src/watch/watcher.ts';
import { PROMPT, sandbox } from '../../support/sandbox.ts';

/** A watcher whose process table says `asked`, and then gives no answer until it hears `answer`. */
async function slowWatcher(box) {
  const table = new EventEmitter();
  const mayAnswer = once(table, 'answer');
  const errors = [];
  const onError = (error) => errors.push(error);
  const tmux = new TmuxReader(box.socket);
  const { server } = await tmux.list();
  const system = realSystem(tmux, server, join(box.folder, 'state'));
  const { info } = system.processes;
  const slowInfo = async (pid) => {
    table.emit('asked');
    await mayAnswer;
    return info(pid);
  };
  system.processes = { ...system.processes, info: slowInfo };
  const watcher = new Watcher({ system, store: new PaneStore(), agents: new AgentPanes(), onError });
  onTestFinished(async () => {
    await watcher.stop();
    tmux.close();
    expect(errors).toEqual([]);
  });
  return { watcher, table };
}

test.each([
  { age: 'new', kind: 'inline', opening: '' },
  { age: 'new', kind: 'full-screen', opening: '\\033[?1049h' },
  { age: 'old', kind: 'inline', opening: '' },
  { age: 'old', kind: 'full-screen', opening: '\\033[?1049h' },
])('an agent that starts just after a capture takes no command with it: $kind, $age pane', async ({ age, opening }) => {
  const box = sandbox();
  const status = `mkdir -p ~/.claude/sessions; echo '{"sessionId":"new"}' > ~/.claude/sessions/$$.json`;
  const script = `#!/bin/sh\n${status}\nprintf '${opening}started\\n'\nread -r _\n`;
  writeFileSync(join(box.home, 'claude'), script, { mode: 0o700 });
  const first = await box.pane();
  if (age === 'new') await box.tmux('set', '-p', '-t', first, '@panelog-watch', 'off');
  const { watcher, table } = await slowWatcher(box);
  const asked = once(table, 'asked');
  await watcher.start();
  const pane = age === 'new' ? await box.pane() : first;
  await asked;

  await box.type(pane, 'echo kettle on');
  await box.shows(pane, `\nkettle on\n${PROMPT}`);
  await box.type(pane, './claude');
  await box.shows(pane, 'started');
  table.emit('answer');

  const { record } = watcher.require(pane);
  await expect.poll(() => record.status.tool).toBe('claude');
  expect(record.log.events.map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    'command: echo kettle on',
    'command: ./claude',
  ]);
});
