import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentNamed } from '../../src/agents/registry.ts';
import { readAgentScreen } from '../../src/screen/agent/read.ts';
import { screenOf } from '../screen/agent/draw.ts';
import { converse } from './stores/index.ts';
import { START, writeFile } from './stores/story.ts';
import { linesOf, opened } from './support.ts';

const agent = agentNamed('pi');
const RULE = '─'.repeat(60);
const FOOTER = [RULE, '~/tea', '0.8%/128k (auto)      scripted'];
const read = (rows) => readAgentScreen(screenOf([...rows, ...FOOTER], { width: 60 }), agent.markers);
const said = (rows) => linesOf(read([...rows, RULE, '▮']).messages);
const bold = (text) => `\x1b[1m${text}\x1b[22m`;
const filled = (text) => `\x1b[48;5;236m${text}\x1b[49m`;

test('prompts and replies that look alike are told apart from either end of the screen', () => {
  const turns = [' Boil it', '', '', ' It boils.', '', ' Mind the steam.', '', '', ' Pour it', '', ''];
  const told = ['prompt: Boil it', 'reply: It boils.\n\nMind the steam.', 'prompt: Pour it'];
  expect(said([' cut off', '', '', ...turns])).toEqual(told);
  expect(said(['', '', ...turns, '', '', ''])).toEqual(told);
  expect(said([' cut off', '', '', ...turns, '', bold(' $ pour'), '', ''])).toEqual(told);
});

test.each([
  ['no colours', (text) => text],
  ['backgrounds', filled],
])('blank rows in a tool’s output start no message, with %s', (_, paint) => {
  const tool = [paint(bold(' write a.py')), '', paint(' import os'), '', '', paint(' def main():'), '', ''];
  expect(said([' cut off', '', '', ...tool, ' Written.', '', '', paint(' Thanks'), '', ''])).toEqual([
    'reply: Written.',
    'prompt: Thanks',
  ]);
});

test('an extension’s request for text is a question', () => {
  const { dialog } = read([RULE, '', ' Which branch?', '', '> main▮', '', ' enter submit  escape cancel', '']);
  expect(dialog).toMatchObject({ text: 'Which branch?', options: [], words: { field: { typed: 'main' } } });
});

test('a resumed session is bound by its end on the screen, unless one in use ends alike', async () => {
  const beats = [{ prompt: 'Boil it' }, { reply: 'Done.' }];
  const { home, conversation } = opened('pi', { beats });
  const startedAt = START + 60_000;
  const process = { agent, pids: [], args: [], startedAt, env: { HOME: home } };
  const shown = { process, cwd: '/srv/tea', title: 'π - tea', prompts: ['Boil it'], taken: new Set() };
  const idWith = async (rows) => (await agent.store.bind({ ...shown, rows }))?.id;

  expect(await idWith([' Boil it'])).toBeUndefined();
  expect(await idWith([' Boil it', ' Done.'])).toBe(conversation.id);
  const twin = converse('pi', home, { beats, time: startedAt });
  expect(await idWith([' Boil it', ' Done.'])).toBe(twin.id);
});

test('a branch is a rewind, and a skill or an attached file is not what was typed', async () => {
  const skill = '<skill name="brew" location="/s/SKILL.md">\nSteps\n</skill>\n\nOolong';
  const { conversation, transcript } = opened('pi', {
    beats: [{ prompt: '<file name="/a.txt">\nA\n</file>\nRead it' }],
  });
  const { leaf } = conversation;
  conversation.tell({ reply: 'Done.' });
  Object.assign(conversation, { leaf }).tell({ prompt: skill });
  expect(linesOf(await transcript.tail(10))).toEqual([
    'prompt: Read it',
    'reply: Done.',
    'notice: Conversation rewound',
    'prompt: /skill:brew Oolong',
  ]);
});

test('sessions are found in the folder that a setting or a variable names', async () => {
  const { home, conversation, path } = opened('pi');
  cpSync(path, join(home, 'kept/session.jsonl'));
  rmSync(path);
  const list = (variables) => agent.store.list(['/srv/tea'], { HOME: home, ...variables });

  expect(await list({ PI_CODING_AGENT_SESSION_DIR: '~/kept' })).toMatchObject([{ id: conversation.id }]);
  writeFile(join(home, '.pi/agent/settings.json'), { sessionDir: '~/kept' });
  expect(await list()).toMatchObject([{ id: conversation.id }]);
});

test.each([
  ['pi --session-dir ~/kept', 'kept'],
  ['cd /srv/tea && npx @earendil-works/pi-coding-agent --session-dir="$HOME/my notes" -c', 'my notes'],
  ['pi --agent-dir ~/work', 'work/sessions/--srv-tea--'],
])('a pane that was started with %j is bound', async (command, folder) => {
  const { home, conversation, path } = opened('pi', { beats: [{ prompt: 'Boil it' }] });
  cpSync(path, join(home, folder, 'session.jsonl'));
  rmSync(path);
  const process = { agent, pids: [], args: [], startedAt: START, env: { HOME: home } };
  const shown = { process, cwd: '/srv/tea', title: 'π - tea', rows: [], prompts: ['Boil it'], taken: new Set() };

  expect(await agent.store.bind({ ...shown, command })).toMatchObject({ id: conversation.id });
  expect(await agent.store.bind({ ...shown, command: command.replace(/\bpi\b/, 'tau') })).toBeNull();
});

test('a dialog whose options are out of sight is a question that is cut, and takes no text', () => {
  const clipped = (...rows) =>
    readAgentScreen(screenOf([RULE, ...rows, '~/tea▮'], { width: 60 }), agent.markers).dialog;
  expect(clipped('', ' Allow bash?', '', ' rm -r pot', ' rm -r cup')).toMatchObject({
    kind: 'menu',
    text: 'Allow bash?\nrm -r pot\nrm -r cup',
    options: [],
    isCut: true,
    words: null,
  });
  expect(clipped(' Which tea?', '', '> 1. Assam', '  2. Sencha')?.text).toMatch(/^Which tea\?/);
  expect(read([RULE, ' Is it hot?▮']).dialog).toBeNull();
});
