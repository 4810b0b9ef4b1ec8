import { expect, test } from 'vitest';
import { PaneRecorder } from '../../src/archive/pane-recorder.ts';
import { orderOf } from '../../src/log/order.ts';
import { redactEvent } from '../../src/log/redact-event.ts';
import { SERVER, temporaryArchive } from '../support/archive.ts';
import { recordedPane } from '../support/records.ts';

function recorded() {
  const kept = temporaryArchive();
  const { record, log } = recordedPane();
  const recorder = new PaneRecorder(record, Date.now, () => {});
  recorder.archiving = 'all';
  record.log.listener = recorder;
  const idAt = (address) => orderOf({ era: 0, address });
  const put = (address, kind, text, meta = {}, ts = Date.now()) =>
    record.log.put({
      id: idAt(address),
      order: idAt(address),
      ts,
      kind,
      text,
      meta,
      source: 'screen',
      historical: false,
    });
  const print = (address, open, isFirst = true) =>
    record.putBody(idAt(address), { text: open, output: { isFirst, settled: '', open } });
  const write = () =>
    kept.archive.write([{ logId: record.log.id, server: SERVER, paneId: '%1', savedAt: 0, ...recorder.take() }]);
  const all = async () => (await write().then(() => kept.find({ limit: 1000 }))).events;
  return { ...kept, record, recorder, log, put, print, write, all };
}

test('a command that its own output pushed out of the log still ends in the archive', async () => {
  const { put, print, write, all, bodyOf } = recorded();
  print(1, 'start');
  put(1, 'command', 'serve', { running: true });
  await write();
  for (let address = 2; address < 400; address++) put(address, 'notice', 'request');
  print(1, 'start\nend', false);
  put(1, 'command', 'serve', { exit_code: 3 });
  const [command, ...others] = await all();
  expect([command.meta, await bodyOf(command.ref), others.length]).toEqual([{ exit_code: 3 }, 'start\nend', 398]);
});

test('a long command is kept whole, through a revision that has only its start', async () => {
  const { record, put, write, all } = recorded();
  const text = `echo ${'word '.repeat(400)}end`;
  put(1, 'command', text);
  await write();
  record.log.put({ ...record.log.events[0], meta: { exit_code: 0 } });
  expect(await all()).toMatchObject([{ text, meta: { exit_code: 0 } }]);
});

test('a private command is left out with all that follows it, until the next command', async () => {
  const { record, recorder, log, put, print, all } = recorded();
  print(1, 'hidden');
  put(1, 'command', 'hidden', { private: true });
  put(2, 'error', 'hidden');
  log('question', 'hidden');
  put(3, 'command', 'told late');
  put(4, 'error', 'told late');
  put(3, 'command', 'told late', { private: true });
  put(5, 'command', 'shown');
  expect(await all()).toMatchObject([{ text: 'shown' }]);
  expect(record.log.events.filter((event) => !recorder.withholds(event))).toMatchObject([{ text: 'shown' }]);
});

test('what is printed while the archive is off stays out, also of a command that began before', async () => {
  const { recorder, put, print, write, all, bodyOf } = recorded();
  print(1, 'while on');
  put(1, 'command', 'first', { running: true });
  await write();
  recorder.archiving = 'nothing';
  await write();
  put(2, 'notice', 'while off');
  recorder.archiving = 'all';
  print(1, 'while on\nwhile off', false);
  put(1, 'command', 'first', { exit_code: 0 });
  put(2, 'notice', 'while off, revised');
  const events = await all();
  expect([events.length, await bodyOf(events[0].ref)]).toEqual([1, 'while on']);
});

test('prompts stay out when they are not to be recorded, and so does an answer that is a secret', async () => {
  const { recorder, log, all } = recorded();
  recorder.archiving = 'no prompts';
  log('prompt', 'hidden');
  log('question', 'Enter your API key:');
  log('answer', 'hidden');
  expect((await all()).map(({ text }) => text)).toEqual(['Enter your API key:', '[redacted]']);
});

test('events keep their order, whenever a gap was found and though some have no time', async () => {
  const { put, all } = recorded();
  const now = Date.now();
  put(1, 'command', 'one', {}, now - 900);
  put(2, 'gap', 'gap', {}, now);
  put(3, 'command', 'two', {}, null);
  put(4, 'command', 'three', {}, now - 500);
  const times = (await all()).map(({ text, ts }) => [text, ts && ts - now]);
  expect(times).toEqual([
    ['one', -900],
    ['gap', 0],
    ['two', null],
    ['three', -500],
  ]);
});

test('what is typed below a prompt is redacted, though it begins an event of its own', async () => {
  const { record, put, print, all, bodyOf } = recorded();
  put(1, 'question', 'Verification code:');
  print(2, '481516\nWelcome');
  put(2, 'output', '481516\nWelcome');
  const [, { text, ref }] = await all();
  const stored = [text, await bodyOf(ref), redactEvent(record.log.events[1], record.log.events).text];
  expect(stored).toEqual(Array(3).fill('[redacted]\nWelcome'));
});

test('a command that is forgotten while it runs is written nowhere again, nor is what it goes on to print', async () => {
  const { record, recorder, put, all } = recorded();
  put(1, 'command', 'regretted', { running: true });
  const [command] = record.log.events;
  record.log.splice([], () => true);
  recorder.forget([command]);
  put(2, 'error', 'regretted');
  put(1, 'command', 'regretted', { exit_code: 1 });
  put(3, 'error', 'regretted');
  put(4, 'command', 'shown');
  expect(await all()).toMatchObject([{ text: 'shown' }]);
  expect(record.log.events.filter((event) => !recorder.withholds(event))).toMatchObject([{ text: 'shown' }]);
});

test('of a restored pane, only a command that runs now is new', async () => {
  const { record, recorder, all } = recorded();
  recorder.sighting = { isReplay: true };
  for (const [address, meta] of [{}, { running: true }].entries()) {
    const id = orderOf({ era: 0, address });
    const seen = { id, order: id, ts: null, source: 'screen', historical: true };
    record.log.put({ ...seen, kind: 'command', text: `job ${address}`, meta });
  }
  expect(await all()).toMatchObject([{ text: 'job 1' }]);
});
