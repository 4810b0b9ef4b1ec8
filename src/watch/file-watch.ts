import { type FSWatcher, statSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { attempt } from '../util/attempt.ts';

/**
 * Tells of changes to some files. It watches their folders, since a file may come later or be replaced, and the files
 * too, since macOS tells a folder of a write only when the file is closed.
 */
export class FileWatch {
  readonly #watches = new Map<string, { watcher: FSWatcher; inode: number }>();

  constructor(
    private readonly paths: string[],
    private readonly onChange: () => void,
  ) {}

  /** Watches what exists by now, and says whether every change will be told. */
  start(): boolean {
    const folders = [...new Set(this.paths.map((path) => dirname(path)))];
    const wereWatched = folders.every((folder) => this.#watches.has(folder));
    const outcomes = [...folders, ...this.paths].map((path) => this.#follow(path));
    // What was written to a new file before its watch began has woken nobody.
    if (wereWatched && outcomes.includes('new')) this.onChange();
    return !outcomes.includes('refused') && folders.every((folder) => this.#watches.has(folder));
  }

  close(): void {
    for (const path of this.#watches.keys()) this.#unwatch(path);
  }

  /** A watch stays with its inode, so a path that has been replaced needs another. */
  #follow(path: string): 'missing' | 'same' | 'new' | 'refused' {
    const inode = attempt(() => statSync(path, { throwIfNoEntry: false }))?.ino;
    if (inode !== undefined && inode === this.#watches.get(path)?.inode) return 'same';
    this.#unwatch(path);
    if (inode === undefined) return 'missing';

    const watcher = attempt(() => watch(path, { persistent: false }, (event, name) => this.#take(path, event, name)));
    if (!watcher) return 'refused';
    this.#watches.set(path, { inode, watcher: watcher.on('error', () => this.#unwatch(path)) });
    return 'new';
  }

  #take(watched: string, event: string, name: string | null): void {
    const isOwnFile = this.paths.includes(watched);
    // A file that is made in place of a deleted one may get the same inode.
    if (isOwnFile && event === 'rename') this.#unwatch(watched);
    if (isOwnFile || name === null || this.paths.some((path) => basename(path) === name)) this.onChange();
  }

  #unwatch(path: string): void {
    this.#watches.get(path)?.watcher.close();
    this.#watches.delete(path);
  }
}
