import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statePath } from './hook.ts';

/** The contents of every file under a folder, by name. A running daemon may rename and remove files meanwhile. */
export function filesIn(folder) {
  const entries = unlessGone(() => readdirSync(folder, { withFileTypes: true }));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path);
    return entry.isFile() ? unlessGone(() => readFileSync(path, 'utf8')) : [];
  });
}

/** All that a sandbox's state folder holds, as one text. */
export function storedText(box) {
  return filesIn(statePath(box)).join('\n');
}

function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}
