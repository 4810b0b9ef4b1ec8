import { existsSync, rmSync } from 'node:fs';
import * as v from 'valibot';
import { StateFile } from '../../state/state-file.ts';
import { EditorError } from '../editor-error.ts';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const revisionSchema = v.object({
  /** The number in its backup's name. */
  number: count,
  /** How much of the backup the edit was planned from. The rest was appended as the file was replaced. */
  planned_length: count,
  /** How much of the backup the transcript accounts for. */
  drained_length: count,
  /** What was written in its place. */
  written_length: count,
  written_sha256: v.string(),
  /** The revision that this one undid. */
  undoes: v.optional(count),
});

/** One replacement of a transcript. */
export type Revision = v.InferOutput<typeof revisionSchema>;

const journalSchema = v.object({ revisions: v.array(revisionSchema) });

/** The record of a transcript's revisions, kept beside it. */
export class EditJournal {
  private constructor(
    readonly file: string,
    private readonly store: StateFile<{ revisions: Revision[] }>,
    public revisions: readonly Revision[],
  ) {}

  static async open(file: string): Promise<EditJournal> {
    const store = new StateFile(`${file}.edits.json`, 1, journalSchema);
    const stored = await store.inspect();
    if (stored.status === 'newer') {
      throw new EditorError('write_failed', `${store.path} was written by a newer panelog. Upgrade to edit ${file}.`);
    }
    return new EditJournal(file, store, stored.status === 'ok' ? stored.value.revisions : []);
  }

  backupOf({ number }: Pick<Revision, 'number'>): string {
    return `${this.file}.bak.${number}`;
  }

  nextNumber(): number {
    let number = (this.revisions.at(-1)?.number ?? 0) + 1;
    while (existsSync(this.backupOf({ number }))) number++;
    return number;
  }

  /** The latest edit that still stands, provided that its backup is there. */
  undoable(): Revision | undefined {
    const undone = new Set(this.revisions.map(({ undoes }) => undoes));
    const latest = this.revisions.findLast(({ number, undoes }) => undoes === undefined && !undone.has(number));
    return latest && existsSync(this.backupOf(latest)) ? latest : undefined;
  }

  record(revision: Revision): Promise<void> {
    const revisions = [...this.#without(revision), revision];
    return this.#save(revisions.sort((left, right) => left.number - right.number));
  }

  forget(revision: Revision): Promise<void> {
    return this.#save(this.#without(revision));
  }

  #without({ number }: Revision): Revision[] {
    return this.revisions.filter((revision) => revision.number !== number);
  }

  async #save(revisions: Revision[]): Promise<void> {
    if (revisions.length > 0) await this.store.write({ revisions });
    else rmSync(this.store.path, { force: true });
    this.revisions = revisions;
  }
}
