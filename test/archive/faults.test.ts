import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/archive/database.ts';
import { MIGRATIONS, openForReading, openForWriting } from '../../src/archive/schema.ts';
import { archiveIn, temporaryArchive } from '../support/archive.ts';

/** A file system of 1 MB, where this user may mount one. */
function smallDisk(context) {
  const folder = join(temporaryArchive().stateFolder, 'disk');
  mkdirSync(folder);
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', folder]).status !== 0) context.skip();
  onTestFinished(() => void execFileSync('umount', ['-l', folder]));
  return folder;
}

test('what a full disk refuses is written once there is room', async (context) => {
  const disk = smallDisk(context);
  const { add, texts } = archiveIn(disk);
  await add([{ text: 'before' }]);
  expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(2e6))).toThrow(/ENOSPC/);
  await expect(add([{ text: 'during', body: randomBytes(50_000).toString('hex') }])).rejects.toThrow(
    'the disk is full',
  );
  expect(await texts()).toEqual(['before']);
  rmSync(join(disk, 'filler'));
  await add([{ text: 'after' }]);
  expect(await texts()).toEqual(['before', 'during', 'after']);
});

test('on a full disk, forgetting everything gives the room back at once', async (context) => {
  const disk = smallDisk(context);
  const { add, archive } = archiveIn(disk);
  await add([{ text: 'before' }]);
  await expect(add([{ text: 'large', body: randomBytes(1_000_000).toString('hex') }])).rejects.toThrow('is full');
  await archive.forget({ type: 'all' });
  expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(900_000))).not.toThrow();
});

test('a read-only disk can still be read, and says why it cannot be written', async (context) => {
  const { add, archive, path } = temporaryArchive();
  await add([{ text: 'kept' }]);
  await archive.forget({ type: 'before', time: 0 });
  const disk = smallDisk(context);
  const copy = archiveIn(disk);
  cpSync(path, copy.path);
  execFileSync('mount', ['-o', 'remount,ro', disk]);
  expect(openForReading(copy.path).all('SELECT text FROM events')).toEqual([{ text: 'kept' }]);
  await expect(copy.add([{ text: 'refused' }])).rejects.toThrow('cannot be written to');
});

test('what a fault outlasts the room for becomes a gap', async () => {
  const { add, find, path } = temporaryArchive();
  writeFileSync(dirname(path), 'a file where the folder belongs');
  const long = (text) => [{ text, body: `${text} \n`.repeat(250_000) }];
  for (const text of ['first', 'other', 'third']) await expect(add(long(text))).rejects.toThrow('cannot be written to');
  rmSync(dirname(path));
  await add([{ text: 'after' }]);
  const { events } = await find();
  expect(events.map(({ text, meta }) => meta?.reason ?? text)).toEqual(['unarchived', 'other', 'third', 'after']);
});

test('a lock holds up writing, and not reading', async () => {
  const { add, texts, path } = temporaryArchive();
  await add([{ text: 'before' }]);
  const other = new Database(path, 'rw');
  other.exec('BEGIN IMMEDIATE');
  await expect(add([{ text: 'during' }])).rejects.toThrow('another program has it locked');
  expect(await texts()).toEqual(['before']);
  other.exec('ROLLBACK');
  await add([]);
  expect(await texts()).toEqual(['before', 'during']);
});

test('a damaged file is set aside whole, and the new one begins with a gap', async () => {
  const { add, find, path, setAside } = temporaryArchive();
  const damaged = randomBytes(20_000);
  mkdirSync(dirname(path));
  writeFileSync(path, damaged);
  await add([{ text: 'after' }]);
  expect((await find()).events).toMatchObject([{ kind: 'gap', meta: { reason: 'damaged' } }, { text: 'after' }]);
  expect(setAside.map((file) => readFileSync(file).equals(damaged))).toEqual([true]);
});

test.each([
  ['file', (path) => path],
  ['folder', dirname],
])('when its %s is deleted, what comes next is in a new archive', async (_, doomed) => {
  const { add, path, texts } = temporaryArchive();
  await add([{ text: 'before' }]);
  rmSync(doomed(path), { recursive: true });
  await add([{ text: 'after' }]);
  expect(await texts()).toEqual(['after']);
  expect(openForReading(path).list('SELECT text AS value FROM events')).toEqual(['after']);
});

test('a migration keeps every event, and an older version then leaves the file alone', async () => {
  const { add, archive, path, stateFolder } = temporaryArchive();
  await add([{ text: 'kept' }]);
  archive.close();
  const newer = openForWriting(path, [...MIGRATIONS, 'ALTER TABLE events ADD COLUMN note TEXT']);
  expect(newer.all('SELECT text, note FROM events')).toEqual([{ text: 'kept', note: null }]);

  expect(() => openForReading(path)).toThrow('a newer panelog wrote it');
  const older = archiveIn(stateFolder);
  await expect(older.add([{ text: 'refused' }])).rejects.toThrow('a newer panelog wrote it');
  expect([newer.value('SELECT count(*) FROM events'), older.setAside]).toEqual([1, []]);
});
