import { createHash } from 'node:crypto';
import {
  type BigIntStats,
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  futimesSync,
  openSync,
  writeFileSync,
} from 'node:fs';

const BATCH_BYTES = 256 * 1024;

/** Writes a new file through to the disk, with the original's mode, owner and times, and gives its SHA-256. */
export function writeDraft(path: string, chunks: Buffer[], original: BigIntStats): string {
  const hash = createHash('sha256');
  const descriptor = openSync(path, 'wx', 0o600);
  try {
    for (const batch of batches(chunks)) {
      writeFileSync(descriptor, batch);
      hash.update(batch);
    }
    // Under sudo the file would otherwise pass to root.
    if (fstatSync(descriptor).uid !== Number(original.uid)) {
      fchownSync(descriptor, Number(original.uid), Number(original.gid));
    }
    fchmodSync(descriptor, Number(original.mode) & 0o7777);
    // `claude --continue` opens the newest file, and an edit must not change which that is.
    futimesSync(descriptor, original.atime, original.mtime);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

export function syncFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Short lines are written many at a time, through one buffer. */
function* batches(chunks: Buffer[]): Generator<Buffer> {
  const batch = Buffer.allocUnsafe(BATCH_BYTES);
  let filled = 0;
  for (const chunk of chunks) {
    if (filled + chunk.length > BATCH_BYTES) {
      yield batch.subarray(0, filled);
      filled = 0;
    }
    if (chunk.length > BATCH_BYTES) yield chunk;
    else filled += chunk.copy(batch, filled);
  }
  yield batch.subarray(0, filled);
}
