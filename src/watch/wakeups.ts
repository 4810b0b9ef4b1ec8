import { type FSWatcher, readdirSync, watch } from 'node:fs';

const TERMINALS = '/dev/pts';
const RECHECK_MS = 200;

/**
 * Tells when a pane's program writes, by inotify on its tty: the device is not opened, and tmux does not know.
 * It fires once and must then be armed again, which is what keeps a flood cheap.
 */
export class TtyWatch {
  #watcher: FSWatcher | null = null;

  constructor(private readonly onWrite: () => void) {}

  /** False when the system cannot or will not watch it. */
  arm(tty: string): boolean {
    this.#watcher ??= watchOnce(tty, () => {
      this.#watcher = null;
      this.onWrite();
    });
    return this.#watcher !== null;
  }

  disarm(): void {
    this.#watcher?.close();
    this.#watcher = null;
  }
}

/** Tells when a terminal appears or goes, which is when a pane may have. */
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
    if (this.#alarm.arm(TERMINALS)) this.#compare();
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

function watchOnce(path: string, onEvent: () => void): FSWatcher | null {
  if (process.platform !== 'linux') return null;
  try {
    const fire = (): void => {
      watcher.close();
      onEvent();
    };
    const watcher = watch(path, fire).on('error', fire);
    return watcher;
  } catch {
    return null;
  }
}
