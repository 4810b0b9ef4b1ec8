import { closeSync, constants, openSync, readdirSync, readFileSync, readlinkSync, readvSync } from 'node:fs';
import { attempt } from '../util/attempt.ts';
import { readProcStat } from './proc-stat.ts';
import type { ForegroundProcess, InputWait } from './table.ts';

/** A server may have thousands of threads or sockets. One that asks questions has its terminal among the first. */
const MAX_LISTED = 64;
const BY_CERTAINTY: InputWait[] = ['listening', 'unknown'];
const OTHER_INPUT = /^socket:|^anon_inode:.*notify/;

/** Whether any of some processes waits for a terminal's input, as Linux tells it. */
export function readInputWait(tty: string, members: readonly ForegroundProcess[]): InputWait {
  if (hasBlockedReader(tty)) return 'reading';
  if (members.length === 0) return 'unknown';
  const waits = members.flatMap(({ pid }) => {
    const own = numbersIn(`/proc/${pid}/task`).map((thread) => waitOf(pid, thread, tty));
    // A watcher listens for its own commands all the time, while what is on screen comes from its child.
    const isParent = members.some(({ ancestors }) => ancestors.includes(pid));
    return isParent ? own.map((wait) => (wait === 'listening' ? 'unknown' : wait)) : own;
  });
  return BY_CERTAINTY.find((wait) => waits.includes(wait)) ?? 'none';
}

/** Whether some processes can all be looked into, and none of them has a socket or watches files. */
export function hasNoOtherInput(members: readonly ForegroundProcess[]): boolean {
  const files = members.map(({ pid }) => numbersIn(`/proc/${pid}/fd`).map((descriptor) => fileOf(pid, descriptor)));
  return files.length > 0 && files.every((open) => open.length > 0 && !open.some((file) => OTHER_INPUT.test(file)));
}

/**
 * A blocked reader holds the terminal's read lock, so a read that may not block fails. This one asks for no bytes, and
 * so takes none. `wchan` is no help here: it says `wait_woken` for a socket too, and nothing for a setuid program.
 */
function hasBlockedReader(tty: string): boolean {
  const descriptor = attempt(() => openSync(tty, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY));
  if (descriptor === null) return false;
  try {
    // `readSync` would not make the call for an empty buffer.
    readvSync(descriptor, [Buffer.alloc(0)]);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAGAIN';
  } finally {
    closeSync(descriptor);
  }
}

function waitOf(pid: number, thread: number, tty: string): InputWait {
  const wasAsleep = readProcStat(thread)?.state === 'S';
  const channel = read(`/proc/${pid}/task/${thread}/wchan`);
  if (/epoll|ep_poll/.test(channel)) return isInEpollSet(pid, tty) ? 'listening' : 'none';
  if (/select/.test(channel)) return waitInSelect(pid, thread, tty);
  if (/poll/.test(channel)) return 'unknown';
  // The channel is 0 for a thread that is running, and for one that we may not look into.
  return /^0?$/.test(channel) && wasAsleep && readProcStat(thread)?.state === 'S' ? 'unknown' : 'none';
}

function isInEpollSet(pid: number, tty: string): boolean {
  return numbersIn(`/proc/${pid}/fd`)
    .filter((descriptor) => fileOf(pid, descriptor) === 'anon_inode:[eventpoll]')
    .flatMap((descriptor) => [...read(`/proc/${pid}/fdinfo/${descriptor}`).matchAll(/^tfd: +(\d+)/gm)])
    .some(([, watched]) => Number(watched) < MAX_LISTED && isTerminal(fileOf(pid, Number(watched)), tty));
}

/** The first argument of `select` is its highest descriptor plus one. Many systems show it only to a debugger. */
function waitInSelect(pid: number, thread: number, tty: string): InputWait {
  const count = Number(read(`/proc/${pid}/task/${thread}/syscall`).split(' ')[1]);
  if (count === 0) return 'none';
  return count === 1 && isTerminal(fileOf(pid, 0), tty) ? 'listening' : 'unknown';
}

function isTerminal(file: string, tty: string): boolean {
  return file === tty || file === '/dev/tty';
}

function fileOf(pid: number, descriptor: number): string {
  return attempt(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? '';
}

function numbersIn(folder: string): number[] {
  const numbers = (attempt(() => readdirSync(folder)) ?? []).map(Number);
  return numbers.sort((left, right) => left - right).slice(0, MAX_LISTED);
}

function read(path: string): string {
  return attempt(() => readFileSync(path, 'latin1')) ?? '';
}
