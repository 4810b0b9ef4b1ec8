import { closeSync, constants, type FSWatcher, openSync, readdirSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { terminalIndexOf } from '../process/proc.ts';
import { attempt } from '../util/attempt.ts';

const TERMINALS = '/dev/pts';
const NEW_TERMINAL = '/dev/ptmx';
const ANY_DEVICE = '/dev/null';
const RECHECK_MS = 200;

/**
 * Tells when a pane's program writes, by a watch on its tty: nothing is read, and tmux does not know.
 * It fires once and must then be armed again, which is what keeps a flood cheap.
 */
export class TtyWatch {
  #watcher: FSWatcher | null = null;

  constructor(private readonly onWrite: () => void) {}

  /** False when the system cannot or will not watch it. True is no promise that it will ever fire. */
  arm(tty: string): boolean {
    const fire = (): void => {
      this.disarm();
      this.onWrite();
    };
    this.#watcher ??= attempt(() => watchDevice(tty, fire).on('error', fire));
    return this.#watcher !== null;
  }

  disarm(): void {
    this.#watcher?.close();
    this.#watcher = null;
  }
}

/** Tells when a terminal appears or goes, which is when a pane may have. Only Linux keeps them in a folder. */
export class TerminalsWatch {
  // Some kernels report every write to a terminal to its folder too, so this one also rests between events.
  readonly #alarm = new TtyWatch(() => {
    this.#compare();
    this.#timer = setTimeout(() => this.arm(), RECHECK_MS);
  });
  #timer: NodeJS.Timeout | undefined;
  #names = '';

  constructor(private readonly onChange: () => void) {}

  arm(): void {
    clearTimeout(this.#timer);
    if (process.platform === 'linux' && this.#alarm.arm(TERMINALS)) this.#compare();
  }

  disarm(): void {
    clearTimeout(this.#timer);
    this.#alarm.disarm();
  }

  #compare(): void {
    const names = readdirSync(TERMINALS).join();
    if (this.#names !== '' && names !== this.#names) this.onChange();
    this.#names = names;
  }
}

/**
 * Tries wake-ups on a Linux terminal of our own, since idle panes would never prove theirs. Node cannot unlock it for
 * writing, so it is only touched, and another device is written to. Both must be heard.
 */
export function tryWakeUps(onProved: () => void): void {
  if (process.platform !== 'linux') return;
  const descriptor = attempt(() => openSync(NEW_TERMINAL, constants.O_WRONLY | constants.O_NOCTTY));
  if (descriptor === null) return;
  attempt(() => {
    const tty = `${TERMINALS}/${terminalIndexOf(descriptor)}`;
    const heard = [tty, ANY_DEVICE].map((path) => new Promise<void>((resolve) => new TtyWatch(resolve).arm(path)));
    void Promise.all(heard).then(onProved);
    utimesSync(tty, 0, 0);
    writeFileSync(ANY_DEVICE, ' ');
  });
  closeSync(descriptor);
}

/**
 * inotify needs only the path. For kqueue libuv opens it, in a way that can block and can make the tty the daemon's own
 * terminal. So it is given a descriptor that is already open, which it merely duplicates.
 */
function watchDevice(path: string, onEvent: () => void): FSWatcher {
  if (process.platform === 'linux') return watch(path, onEvent);
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
  try {
    return watch(`/dev/fd/${descriptor}`, onEvent);
  } finally {
    closeSync(descriptor);
  }
}
