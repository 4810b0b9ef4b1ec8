import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The contents of every file under a folder, by name. A running daemon may rename and remove files meanwhile. */
export function filesIn(folder) {
  const entries = unlessGone(() => readdirSync(folder, { withFileTypes: true }));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(path);
    return entry.isFile() ? unlessGone(() => readFileSync(path, 'utf8')) : [];
  });
}

function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}
