/** Has a release fill a state folder, and puts that folder under another tmux server. */
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { paneEnv, payload, promptPayload, promptsOf, statePath } from '../support/hook.ts';
import { startPushService } from '../support/push-service.ts';
import { PROMPT, panePath, until } from '../support/sandbox.ts';
import { SHORTEN, TRANSCRIPT } from './transcript.ts';

const HOUR_MS = 3_600_000;
const LOAD_INIT = '. ./init.bash';
/** What each pane runs. The first is read up to its last command, and the third is forgotten. */
const COMMANDS = { '%0': [LOAD_INIT, 'echo read', 'ls nosuch'], '%1': [], '%2': ['echo forgotten'] };

async function openPanes(box) {
  for (const _ of Object.keys(COMMANDS)) await box.pane();
}

export async function enter(box, pane, command) {
  const prompts = async () => (await box.screen(pane)).split(PROMPT).length;
  const before = await prompts();
  await box.type(pane, command);
  await until(async () => expect(await prompts()).toBeGreaterThan(before));
}

/** The numbers by which stored files know a server and its panes. */
async function numbersOf(box) {
  const server = await box.tmux('display', '-p', '#{pid} #{start_time}');
  return `${server} ${await box.tmux('list-panes', '-a', '-F', '#{pane_pid}')}`.split(/\s/);
}

/** Calls the hook as an agent does that has these settings. */
export async function callRegistered(box, settings, pane, input) {
  const [{ command }] = JSON.parse(settings).hooks.UserPromptSubmit[0].hooks;
  return box.run('sh', ['-c', command], { env: await paneEnv(box, pane), input });
}

/** Copies what the release in `box` writes to `target`, with a note of what it said of it and where it was. */
export async function recordStored(box, target) {
  await openPanes(box);
  await box.start();
  const init = await box.panelog(['shell-init', 'bash'], { env: await paneEnv(box, '%0') });
  writeFileSync(join(box.home, 'init.bash'), `${init.stdout}\n`);
  for (const [pane, commands] of Object.entries(COMMANDS)) {
    await box.whenRead(pane);
    for (const command of commands) {
      await box.post(`${panePath(pane)}/seen`, { seq: (await box.state(pane)).events_seq });
      await enter(box, pane, command);
      await until(async () => expect(await box.state(pane)).toMatchObject({ activity: 'idle', headline: command }));
    }
  }
  await box.post(`${panePath('%2')}/forget`);

  const settings = (await box.panelog(['hook', 'settings'])).stdout;
  await callRegistered(box, settings, '%1', payload('SessionStart', { source: 'startup' }));
  await callRegistered(box, settings, '%1', promptPayload('A stored prompt'));
  await until(async () => expect(await promptsOf(box, '%1')).toHaveLength(1));
  const service = await startPushService();
  await box.post('api/push/subscribe', service.subscription('/phone'));
  const pushOrigin = service.subscription('').endpoint;
  service.close();

  const said = {
    token: box.token,
    cookie: (await box.post('api/pair', { token: box.token })).headers.get('set-cookie').split(';')[0],
    publicKey: (await box.get('api/push')).public_key,
    log: await box.get(`${panePath('%0')}/events`),
    seenSeq: (await box.state('%0')).seen_seq,
    hookSettings: settings.replaceAll(process.execPath, 'NODE').replaceAll(box.root, 'ROOT'),
  };
  await box.panelog(['stop']);
  await callRegistered(box, settings, '%1', promptPayload('A prompt in the inbox'));

  const transcript = join(box.home, 'conversation.jsonl');
  writeFileSync(transcript, TRANSCRIPT);
  await box.panelog(['transcript', 'clean', transcript, ...SHORTEN], { reject: true });

  const place = {
    folder: box.folder,
    name: basename(statePath(box)),
    numbers: await numbersOf(box),
    at: Date.now(),
    pushOrigin,
  };
  // The lock names a process, which on another machine is someone else's.
  cpSync(statePath(box), join(target, 'state'), { recursive: true, filter: (path) => !/lock\.\d+$/.test(path) });
  for (const name of readdirSync(box.home).filter((name) => !name.startsWith('.')))
    cpSync(join(box.home, name), join(target, 'home', name));
  writeFileSync(join(target, 'stored.json'), `${JSON.stringify({ place, browser: service.secrets, said }, null, 2)}\n`);
}

/**
 * Leaves `box` as a release left its server: the same screens, and the same files. A state folder belongs to one
 * server, so the server's name, its paths and the times are moved to this one. Nothing else is changed.
 */
export async function restoreStored(box, source, pushOrigin) {
  const { place, said } = JSON.parse(readFileSync(join(source, 'stored.json'), 'utf8'));
  await openPanes(box);
  const numbers = await numbersOf(box);
  // What is dated before a server's start belongs to an earlier one, so this one must be as old as the recorded one was.
  const ageOf = ([, startTime], at) => at - startTime * 1000;
  await until(async () => expect(ageOf(numbers, Date.now())).toBeGreaterThan(ageOf(place.numbers, place.at)));
  const elapsed = Date.now() - place.at;
  const movedNumber = (number) =>
    numbers[place.numbers.indexOf(number)] ??
    (Math.abs(number - place.at) < HOUR_MS ? Number(number) + elapsed : number);
  const moved = (text) =>
    text
      .replace(/\b\d+\b/g, movedNumber)
      .replaceAll(place.folder, box.folder)
      .replaceAll(place.name, basename(statePath(box)))
      .replaceAll(place.pushOrigin, pushOrigin);
  const copy = (from, to) => {
    for (const name of readdirSync(from, { recursive: true }).filter((name) => statSync(join(from, name)).isFile())) {
      mkdirSync(dirname(join(to, moved(name))), { recursive: true, mode: 0o700 });
      writeFileSync(join(to, moved(name)), moved(readFileSync(join(from, name), 'utf8')), { mode: 0o600 });
    }
  };

  copy(join(source, 'home'), box.home);
  mkdirSync(statePath(box, 'shell'), { recursive: true, mode: 0o700 });
  for (const [pane, commands] of Object.entries(COMMANDS))
    for (const command of commands) await enter(box, pane, command);
  copy(join(source, 'state'), statePath(box));
  const hookSettings = said.hookSettings.replaceAll('NODE', process.execPath).replaceAll('ROOT', box.root);
  return { ...JSON.parse(moved(JSON.stringify(said))), hookSettings };
}
