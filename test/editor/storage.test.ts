import * as fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { deleteFromFile, undoFile } from '../../src/editor/editor.ts';
import { cleanAt, cluttered, store } from './support/files.ts';

const LIVE = { live: { idleMs: 2000 } };
const undo = (file) => undoFile({ file, agent_pid: null }, {});
const contents = (file) => fs.readFileSync(file, 'utf8');
const beside = (file) => fs.readdirSync(dirname(file)).map((name) => name.replace(basename(file), 'FILE'));

describe('a commit', () => {
  test('leaves one backup and a journal, and keeps the modification time', async () => {
    const file = store(cluttered());
    const [original, { mtimeMs }] = [contents(file), fs.statSync(file)];
    const { backup } = await cleanAt(file);
    expect(contents(backup)).toBe(original);
    expect(beside(file)).toEqual(['FILE', 'FILE.bak.1', 'FILE.edits.json']);
    expect(Math.abs(fs.statSync(file).mtimeMs - mtimeMs)).toBeLessThan(2);
  });

  test('does not happen in a dry run, or with nothing to do', async () => {
    const file = store(cluttered());
    expect(await cleanAt(file, undefined, { dryRun: true })).toMatchObject({ written: false, entries_removed: 2 });
    expect(await cleanAt(file, ['images'])).toMatchObject({ written: false, backup: null });
    expect([beside(file), contents(file)]).toEqual([['FILE'], cluttered().bytes.toString()]);
  });

  test('never overwrites a backup, even one that the journal does not know', async () => {
    const file = store(cluttered());
    fs.writeFileSync(`${file}.bak.1`, 'older');
    await cleanAt(file, ['progress']);
    expect((await cleanAt(file)).backup).toBe(`${file}.bak.3`);
    expect([contents(`${file}.bak.1`), contents(`${file}.bak.2`)]).toEqual(['older', cluttered().bytes.toString()]);
  });

  test('is refused while a process has the file open for writing, but not for reading', async () => {
    const file = store(cluttered());
    const [reading, appending] = [fs.openSync(file, 'r'), fs.openSync(file, 'a')];
    onTestFinished(() => fs.closeSync(reading));
    await expect(cleanAt(file)).rejects.toThrow(`Process ${process.pid} has ${file} open for writing`);
    expect(beside(file)).toEqual(['FILE']);
    fs.closeSync(appending);
    expect((await cleanAt(file)).written).toBe(true);
  });

  test('is refused while another editor lives', async () => {
    const file = store(cluttered());
    fs.writeFileSync(`${file}.panelog-lock-${process.ppid}`, '');
    await expect(cleanAt(file)).rejects.toMatchObject({ code: 'in_use' });
  });

  test('when live, needs the file idle and its last line finished', async () => {
    const file = store({ bytes: Buffer.concat([cluttered().bytes, Buffer.from('{"type":"us')]) });
    await expect(cleanAt(file, ['progress'], LIVE)).rejects.toThrow('race detected');
    fs.appendFileSync(file, 'er"}\n');
    await expect(cleanAt(file, ['progress'], { live: { idleMs: 60_000 } })).rejects.toThrow('not idle');
    expect(beside(file)).toEqual(['FILE']);
  });

  test('carries over, once, a line that reached an old backup afterwards', async () => {
    const file = store(cluttered());
    const { backup } = await cleanAt(file);
    const cleaned = contents(file);
    fs.appendFileSync(backup, '{"type":"late"}\n');
    expect([(await cleanAt(file)).late_lines, (await cleanAt(file)).late_lines]).toEqual([1, 0]);
    expect(contents(file)).toBe(`${cleaned}{"type":"late"}\n`);
    await undo(file);
    expect(contents(file)).toBe(`${cluttered().bytes}{"type":"late"}\n`);
  });
});

describe('undo', () => {
  test('goes back one edit at a time, until there is none', async () => {
    const file = store(cluttered());
    const original = contents(file);
    await cleanAt(file);
    const cleaned = contents(file);
    await deleteFromFile({ file, agent_pid: null }, ['2'], {});
    for (const expected of [cleaned, original]) {
      await undo(file);
      expect(contents(file)).toBe(expected);
    }
    await expect(undo(file)).rejects.toMatchObject({ code: 'no_backup' });
  });

  test('does not fuse an appended line to a backup that had no final newline', async () => {
    const file = store({ bytes: cluttered().bytes.subarray(0, -1) });
    await cleanAt(file);
    fs.appendFileSync(file, '{"type":"next"}\n');
    await undo(file);
    expect(contents(file)).toBe(`${cluttered().bytes}{"type":"next"}\n`);
  });

  test('is refused when something else has rewritten the file', async () => {
    const file = store(cluttered());
    await cleanAt(file);
    fs.writeFileSync(file, contents(file).replace('Thanks', 'Cheers'));
    await expect(undo(file)).rejects.toMatchObject({ code: 'changed_since_backup' });
    expect(contents(file)).toContain('Cheers');
  });
});
