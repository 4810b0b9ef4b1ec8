import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { processBirth } from '../process/vitals.ts';
import { createOnce } from './create-once.ts';

/**
 * One daemon for each socket. The lock is the highest-numbered `lock.N`, and it is held for as long as the process
 * named in it lives. Taking over means creating the next number, which only one contender can do; nothing is ever
 * unlocked, so a kill leaves nothing to clean up.
 */

const LOCK_NAME = /^lock\.\d+$/;

/** The pid of the live daemon that holds a state folder, ready or still starting. */
export function lockHolder(folder: string): number | null {
  return holderOf(folder, Math.max(0, ...generations(folder)));
}

export function takeLock(folder: string): boolean {
  const older = generations(folder);
  const newest = Math.max(0, ...older);
  if (holderOf(folder, newest) !== null) return false;

  const holder = JSON.stringify({ v: 1, pid: process.pid, birth: processBirth(process.pid) });
  if (!createOnce(lockPath(folder, newest + 1), holder)) return false;
  // A contender that stalled could have created a number that was used and removed meanwhile.
  if (Math.max(...generations(folder)) !== newest + 1) return false;
  for (const generation of older) rmSync(lockPath(folder, generation), { force: true });
  return true;
}

/** Whether the lock that this process took is still there, and still its own. Its folder may have been deleted. */
export function keepsLock(folder: string): boolean {
  try {
    const names = readdirSync(folder).filter((name) => LOCK_NAME.test(name));
    return names.some((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).pid === process.pid);
  } catch (error) {
    // To run out of descriptors is not to lose the lock.
    return !['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

function generations(folder: string): number[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => LOCK_NAME.test(name)).map((name) => Number(name.slice('lock.'.length)));
}

function holderOf(folder: string, generation: number): number | null {
  try {
    const { pid, birth } = JSON.parse(readFileSync(lockPath(folder, generation), 'utf8'));
    return birth !== null && processBirth(pid) === birth ? pid : null;
  } catch {
    return null;
  }
}

function lockPath(folder: string, generation: number): string {
  return join(folder, `lock.${generation}`);
}
