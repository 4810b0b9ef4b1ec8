import { join } from 'node:path';
import * as v from 'valibot';
import { StateFile } from '../state/state-file.ts';
import { isSameServer, type ServerIdentity } from '../tmux/listing.ts';
import { Queue } from '../util/queue.ts';
import { marksSchema, type PaneMarks, serverSchema } from './schemas.ts';

const fileSchema = v.object({ server: serverSchema, panes: v.record(v.string(), marksSchema) });

/** What the user said about each pane: read this far, forget that. Unlike a checkpoint it holds whatever the pane does. */
export class Marks {
  #panes = new Map<string, PaneMarks>();
  readonly #writes = new Queue();
  readonly #file: StateFile<v.InferOutput<typeof fileSchema>>;

  constructor(
    stateFolder: string,
    private readonly server: ServerIdentity,
  ) {
    this.#file = new StateFile(join(stateFolder, 'marks.json'), 1, fileSchema);
  }

  async load(): Promise<void> {
    const saved = await this.#file.read();
    if (saved && isSameServer(saved.server, this.server)) this.#panes = new Map(Object.entries(saved.panes));
  }

  get(paneId: string): PaneMarks {
    return this.#panes.get(paneId) ?? {};
  }

  /** Takes effect at once; the promise says whether it was also stored. */
  set(paneId: string, marks: PaneMarks): Promise<void> {
    this.#panes.set(paneId, { ...this.get(paneId), ...marks });
    const write = () => this.#file.write({ server: this.server, panes: Object.fromEntries(this.#panes) });
    return this.#writes.run(write);
  }

  /** The file follows with the next write. */
  drop(paneId: string): void {
    this.#panes.delete(paneId);
  }
}
