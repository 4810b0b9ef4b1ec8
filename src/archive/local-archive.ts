import type { LogChanges } from './changes.ts';
import type { Database } from './database.ts';
import { ArchiveFault, asRefusal } from './faults.ts';
import { setAside } from './files.ts';
import { type Archive, type ArgumentsOf, OPERATIONS, type OperationName, type ResultOf } from './operations.ts';
import { Redactor } from './redactor.ts';
import { openForWriting } from './schema.ts';
import { writeLogs } from './write.ts';

/** The archive, open for writing in this thread. A damaged file is set aside, and a new one begun. */
export class LocalArchive implements Archive {
  readonly #redactor = new Redactor();
  #database: Database | null = null;

  constructor(
    private readonly path: string,
    private readonly onSetAside: (path: string) => void = () => {},
  ) {}

  ask<Name extends OperationName>(name: Name, ...values: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    return this.#use((database) => Reflect.apply(OPERATIONS[name], null, [database, ...values]));
  }

  write(logs: LogChanges[]): Promise<void> {
    const redacted = logs.map((log) => ({ ...log, events: log.events.map((change) => this.#redactor.clean(change)) }));
    return this.#use((database) => writeLogs(database, redacted));
  }

  close(): void {
    this.#database?.close();
    this.#database = null;
  }

  async #use<Result>(work: (database: Database) => Result, mayRetry = true): Promise<Awaited<Result>> {
    let database = this.#database;
    try {
      database = this.#database ??= openForWriting(this.path);
      return await work(database);
    } catch (error) {
      const refusal = asRefusal(error);
      // Another request may have met the same fault first.
      if (!(refusal instanceof ArchiveFault) || database !== this.#database) throw refusal;
      if (refusal.kind !== 'corrupt' || !mayRetry) throw refusal;
      this.#database = null;
      this.onSetAside(setAside(this.path));
      database?.close();
      return this.#use(work, false);
    }
  }
}
