import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { redact } from '../text/redact.ts';
import { clip, plainText } from '../text/text.ts';

const MAX_FILE_BYTES = 256 * 1024;
const MAX_MESSAGE = 4000;

/** A log of our own troubles: the current file and the one before it, each of bounded size. */
export class CappedLog {
  constructor(readonly path: string) {}

  write(message: string): void {
    const line = `${new Date().toISOString()} ${clip(redact(plainText(message)), MAX_MESSAGE)}\n`;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
      if (size + Buffer.byteLength(line) > MAX_FILE_BYTES) renameSync(this.path, `${this.path}.1`);
      appendFileSync(this.path, line, { mode: 0o600 });
    } catch {
      // A full disk is often what was to be logged, and there is nowhere else to say so.
    }
  }
}
