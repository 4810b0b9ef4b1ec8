import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { socketName } from '../../src/state/paths.ts';
import { promptPayload, promptsOf, sessionOf } from '../support/hook.ts';
import { startPushService } from '../support/push-service.ts';
import { panePath } from '../support/sandbox.ts';
import { RELEASES, sandboxOf } from './release.ts';
import { callRegistered, enter, restoreStored } from './stored.ts';
import { tour } from './tour.ts';
import { TRANSCRIPT } from './transcript.ts';

describe.for(readdirSync(RELEASES))('after release %s', (release) => {
  const folder = join(RELEASES, release);
  const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

  async function upgraded() {
    const box = sandboxOf();
    const service = await startPushService(read('stored.json').browser);
    onTestFinished(service.close);
    const said = await restoreStored(box, folder, service.subscription('').endpoint);
    await box.start();
    return { box, said, service };
  }

  test('every command, flag, option, route and field is still there', async () => {
    const now = await tour(sandboxOf());
    const lost = Object.entries(read('answers.json')).flatMap(([name, facts]) =>
      facts.filter((fact) => !now[name]?.includes(fact)).map((fact) => `${name}: ${fact}`),
    );
    expect(lost).toEqual([]);
  });

  test('the state folder keeps its name, and the token and the cookie open it', async () => {
    const { place } = read('stored.json');
    expect(socketName(join(place.folder, 'tmux'))).toBe(place.name);

    const { box, said } = await upgraded();
    const statusWith = async (headers) => (await fetch(`${box.url}api/state`, { headers })).status;
    const tries = [{ authorization: `Bearer ${said.token}` }, { cookie: said.cookie }, {}];
    expect(await Promise.all(tries.map(statusWith))).toEqual([200, 200, 401]);
  });

  test('a log goes on from its checkpoint and read position, and enters the archive', async () => {
    const { box, said } = await upgraded();
    const { log_id, events } = said.log;
    const kept = events.map(({ id, order, ts, kind, text, meta }) => ({ id, order, ts, kind, text, meta }));
    expect(await box.get(`${panePath('%0')}/events`)).toMatchObject({ log_id, events: kept });
    const [first] = (await box.get('api/digest')).panes;
    expect(first).toMatchObject({ pane_id: '%0', need: 'failed', seen_seq: said.seenSeq, unread: 2 });

    const archived = async () =>
      JSON.parse((await box.panelog(['history', '--kind', 'command', '--json'])).stdout).events;
    await expect
      .poll(archived)
      .toMatchObject(kept.filter(({ kind }) => kind === 'command').map(({ text, ts }) => ({ text, ts })));
    expect((await box.panelog(['show', (await archived())[1].ref])).stdout).toBe('read');
    expect(await box.texts('%2')).toEqual([]);
    expect((await box.get('api/search?q=forgotten')).hits).toEqual([]);
  });

  test('a shell with the old integration keeps its exit codes', async () => {
    const { box } = await upgraded();
    await enter(box, '%0', '(exit 7)');
    const last = async () => (await box.events('%0')).at(-1);
    await expect.poll(last).toMatchObject({ text: '(exit 7)', meta: { exit_code: 7 } });
  });

  test('prompts are kept, the inbox is taken, and the old registration of the hook works', async () => {
    const { box, said } = await upgraded();
    await callRegistered(box, said.hookSettings, '%1', promptPayload('A new prompt'));
    await expect.poll(() => promptsOf(box, '%1')).toEqual(['A new prompt', 'A prompt in the inbox', 'A stored prompt']);
    expect(sessionOf(box, '%1')).toMatchObject({ id: 'first' });
  });

  test('a subscribed browser gets a notification that is signed with the same key', async () => {
    const { box, said, service } = await upgraded();
    await box.type('%2', "read -p 'Tea? [y/n] '");
    const push = { path: '/phone', signer: said.publicKey, message: { pane_id: '%2', body: 'Tea? [y/n]' } };
    await expect.poll(() => service.received).toMatchObject([push]);
  });

  test('an edit of a transcript can be undone', async () => {
    const box = sandboxOf();
    await restoreStored(box, folder, '');
    const file = join(box.home, 'conversation.jsonl');
    expect(readFileSync(file, 'utf8')).not.toBe(TRANSCRIPT);
    await box.panelog(['transcript', 'undo', file], { reject: true });
    expect(readFileSync(file, 'utf8')).toBe(TRANSCRIPT);
  });
});
