import { existsSync } from 'node:fs';
import { Backlog } from './backlog.ts';
import type { LogChanges } from './changes.ts';
import type { Database } from './database.ts';
import { type ForgetScope, forget } from './erase.ts';
import { ArchiveFault, asRefusal } from './faults.ts';
import { inodeOf, removeFiles, setAside } from './files.ts';
import { type Archive, type ArchiveOperation, type ArgumentsOf, OPERATIONS, type ResultOf } from './operations.ts';
import { Redactor } from './redactor.ts';
import { openForReading, openForWriting } from './schema.ts';
import { writeLogs } from './write.ts';

/** The archive, open for writing in this thread. A damaged file is set aside, and a new one begun. */
export class LocalArchive implements Archive {
  readonly #redactor = new Redactor();
  readonly #backlog = new Backlog();
  #database: Database | null = null;
  #inode: number | null = null;
  #empty: Database | undefined;

  constructor(
    private readonly path: string,
    private readonly onSetAside: (path: string) => void = () => {},
  ) {}

  ask<Name extends ArchiveOperation>(name: Name, ...values: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    return this.#use('asking', (database) => Reflect.apply(OPERATIONS[name], null, [database, ...values]));
  }

  /** What a fault keeps from being written is tried again with the next call. */
  async write(logs: LogChanges[]): Promise<void> {
    this.#backlog.add(
      logs.map((log) => ({ ...log, events: log.events.map((change) => this.#redactor.clean(change)) })),
    );
    // With nothing to write, it still says whether the file can be opened.
    if (this.#backlog.isEmpty) return this.#use('asking', () => {});
    try {
      await this.#use('writing', (database) => this.#backlog.drain((all) => writeLogs(database, all)));
    } finally {
      this.#backlog.trim();
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = null;
  }

  async forget(scope: ForgetScope): Promise<number> {
    // Events that are forgotten by ref or by age are refused when they are written.
    this.#backlog.drop(({ paneId }) => scope.type === 'all' || (scope.type === 'pane' && scope.paneId === paneId));
    if (scope.type !== 'all' && scope.type !== 'event' && !existsSync(this.path)) return 0;
    if (scope.type !== 'all') return this.#use('asking', (database) => forget(database, scope));
    // No fault can get in the way of this.
    removeFiles(this.path);
    this.close();
    return 0;
  }

  #open(): Database {
    this.#database = openForWriting(this.path);
    this.#inode = inodeOf(this.path);
    return this.#database;
  }

  async #use<Result>(
    purpose: 'asking' | 'writing',
    work: (database: Database) => Result,
    mayRetry = true,
  ): Promise<Awaited<Result>> {
    // SQLite would go on writing to a file that no reader can find.
    if (this.#database && inodeOf(this.path) !== this.#inode) this.close();
    let database = this.#database;
    try {
      if (!database && purpose === 'asking' && !existsSync(this.path)) {
        this.#empty ??= openForReading(this.path);
        return await work(this.#empty);
      }
      database ??= this.#open();
      return await work(database);
    } catch (error) {
      const refusal = asRefusal(error);
      // Another request may have met the same fault first.
      if (!(refusal instanceof ArchiveFault) || database !== this.#database) throw refusal;
      if (refusal.kind !== 'corrupt' || !mayRetry) throw refusal;
      this.#database = null;
      this.onSetAside(setAside(this.path));
      this.#backlog.noteDamage();
      database?.close();
      return this.#use(purpose, work, false);
    }
  }
}
