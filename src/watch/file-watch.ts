import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

/** Tells of changes to some files. It watches their folders, since a file may come later or be replaced. */
export class FileWatch {
  readonly #watchers = new Map<string, FSWatcher>();

  constructor(
    private readonly paths: string[],
    private readonly onChange: () => void,
  ) {}

  /** Watches the folders that exist by now, and says whether that is all of them. */
  start(): boolean {
    const folders = new Set(this.paths.map((path) => dirname(path)));
    for (const folder of folders) if (!this.#watchers.has(folder)) this.#watch(folder);
    return this.#watchers.size === folders.size;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }

  #watch(folder: string): void {
    const names = this.paths.map((path) => basename(path));
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        if (name === null || names.includes(name)) this.onChange();
      });
      watcher.on('error', () => this.#watchers.delete(folder));
      this.#watchers.set(folder, watcher);
    } catch {
      // The folder is not there yet, or the system has no watches left. Every observation reads the file anyway.
    }
  }
}
