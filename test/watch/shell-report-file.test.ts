import { appendFileSync, closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MAX_FILE_BYTES, ShellReportFile } from '../../src/watch/shell-report-file.ts';

function reportFile() {
  const folder = mkdtempSync(join(tmpdir(), 'panelog-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, '1-0');
  return { path, file: new ShellReportFile(path) };
}

function takeAll(file) {
  const reports = file.peek();
  file.take(reports.length);
  return reports;
}

test('a report stays on disk until it is taken, and one that comes meanwhile is not taken with it', () => {
  const { path, file } = reportFile();
  appendFileSync(path, 'v2 prompt 7\n');
  expect(file.peek()).toEqual([{ kind: 'prompt', shell: 7 }]);
  expect(new ShellReportFile(path).peek()).toEqual([{ kind: 'prompt', shell: 7 }]);
  appendFileSync(path, 'v2 prompt 8\n');
  file.take(1);
  appendFileSync(path, 'v2 prompt 9\n');
  expect(takeAll(file).map(({ shell }) => shell)).toEqual([8, 9]);
});

test('what is taken is gone from the disk, and the next report still has a private file to go to', () => {
  const { path, file } = reportFile();
  appendFileSync(path, 'v2 start 7 - 0 text\0/\0echo secret\0\n');
  expect(takeAll(file)).toMatchObject([{ text: 'echo secret' }]);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['', 0o600]);
  expect(takeAll(file)).toEqual([]);
});

test('a report that is taken in the middle of a character comes whole, and before later ones', () => {
  const { path, file } = reportFile();
  const bytes = Buffer.from('v2 start 7 - 0 text\0/\0echo\n日本語\0\n');
  const shell = openSync(path, 'a');
  writeSync(shell, bytes.subarray(0, -4));
  expect(takeAll(file)).toEqual([]);
  writeSync(shell, bytes.subarray(-4));
  closeSync(shell);
  appendFileSync(path, 'v2 prompt 7\n');
  expect(takeAll(file)).toMatchObject([{ text: 'echo\n日本語' }, { kind: 'prompt' }]);
});

test('a file past the limit is dropped, and later reports are taken', () => {
  const { path, file } = reportFile();
  appendFileSync(path, `v2 prompt 7\n${'x'.repeat(MAX_FILE_BYTES)}`);
  expect(takeAll(file)).toEqual([]);
  appendFileSync(path, 'v2 prompt 8\n');
  expect(takeAll(file)).toEqual([{ kind: 'prompt', shell: 8 }]);
});
