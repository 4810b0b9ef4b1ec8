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

test('what is taken is gone from the disk, and the next report still has a private file to go to', () => {
  const { path, file } = reportFile();
  appendFileSync(path, 'v2 start 7 - 0 text\0/\0echo secret\0\n');
  expect(file.takeNew()).toMatchObject([{ text: 'echo secret' }]);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['', 0o600]);
  expect(file.takeNew()).toEqual([]);
});

test('a report that is taken in the middle of a character comes whole, and before later ones', () => {
  const { path, file } = reportFile();
  const bytes = Buffer.from('v2 start 7 - 0 text\0/\0echo\n日本語\0\n');
  const shell = openSync(path, 'a');
  writeSync(shell, bytes.subarray(0, -4));
  expect(file.takeNew()).toEqual([]);
  writeSync(shell, bytes.subarray(-4));
  closeSync(shell);
  appendFileSync(path, 'v2 prompt 7\n');
  expect(file.takeNew()).toMatchObject([{ text: 'echo\n日本語' }, { kind: 'prompt' }]);
});

test('a file past the limit is dropped, and later reports are taken', () => {
  const { path, file } = reportFile();
  appendFileSync(path, `v2 prompt 7\n${'x'.repeat(MAX_FILE_BYTES)}`);
  expect(file.takeNew()).toEqual([]);
  appendFileSync(path, 'v2 prompt 8\n');
  expect(file.takeNew()).toEqual([{ kind: 'prompt', shell: 8 }]);
});
