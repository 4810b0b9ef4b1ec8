import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { processBirth } from '../../process/vitals.ts';
import { EditorError, writeFailed } from '../editor-error.ts';

/**
 * Keeps other editors off a file, and gives the function that lets them back. Each editor puts down a marker of its
 * own and then looks for others, so a dead editor's marker can be swept away without two of them taking its place.
 */
export function lock(file: string): () => void {
  const prefix = `${basename(file)}.panelog-lock-`;
  const markerOf = (pid: number) => join(dirname(file), prefix + pid);
  const unlock = () => rmSync(markerOf(process.pid), { force: true });
  try {
    writeFileSync(markerOf(process.pid), '', { mode: 0o600 });
  } catch (error) {
    throw writeFailed(file, error);
  }

  const others = readdirSync(dirname(file))
    .filter((name) => name.startsWith(prefix))
    .map((name) => Number(name.slice(prefix.length)))
    .filter((pid) => pid > 0 && pid !== process.pid);
  const rival = others.find((pid) => processBirth(pid) !== null);
  if (rival) {
    unlock();
    throw new EditorError('in_use', `Another panelog (pid ${rival}) is editing ${file}.`);
  }
  for (const pid of others) rmSync(markerOf(pid), { force: true });
  return unlock;
}
