import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { converse } from '../../agents/stores/index.ts';
import { routeOf } from '../../support/browser.ts';

const RULE = '─'.repeat(60);

/** Puts a `claude` on the sandbox's PATH that draws an empty input box and waits. */
export function installClaude(box) {
  const folder = join(box.folder, 'bin');
  const screen = JSON.stringify(['', RULE, '❯ ', RULE, '  ? for shortcuts'].join('\n'));
  mkdirSync(folder);
  writeFileSync(join(folder, 'claude'), `#!${process.execPath}\nconsole.log(${screen}); process.stdin.resume();`, {
    mode: 0o755,
  });
  box.env.PATH = [folder, box.env.PATH].join(delimiter);
}

/** A pane that is bound to a conversation, in a directory of its own. */
export async function claudePane(box, beats) {
  const cwd = join(box.home, crypto.randomUUID());
  mkdirSync(cwd);
  const conversation = converse('claude', box.home, { cwd, beats, time: Date.now() - 600_000 });
  const pane = await box.pane(`cd ${cwd} && exec claude --resume ${conversation.id}`);
  await expect.poll(async () => (await box.state(pane))?.conversation).toBe(conversation.id);
  return { pane, cwd, conversation, route: routeOf(pane) };
}
