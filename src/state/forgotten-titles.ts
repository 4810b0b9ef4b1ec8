import { join } from 'node:path';
import * as v from 'valibot';
import { Queue } from '../util/queue.ts';
import { StateFile } from './state-file.ts';

const MOST = { panes: 200, eachPane: 50, forgotten: 5000 };

const ids = v.array(v.string());
const schema = v.object({ panes: v.record(v.string(), ids), forgotten: ids });

/**
 * A conversation's title is usually its first prompt, and lies in the agent's own store. This knows which
 * conversations each pane has had, so that their titles need not be shown once the pane is forgotten.
 */
export class ForgottenTitles {
  #known: v.InferOutput<typeof schema> = { panes: {}, forgotten: [] };
  readonly #file: StateFile<v.InferOutput<typeof schema>>;
  readonly #turns = new Queue();

  constructor(stateFolder: string) {
    this.#file = new StateFile(join(stateFolder, 'conversations.json'), 1, schema);
    void this.#turns.run(async () => {
      this.#known = (await this.#file.read()) ?? this.#known;
    });
  }

  forgotten(): Promise<Set<string>> {
    return this.#turns.run(async () => new Set(this.#known.forgotten));
  }

  /** `pane` must name its tmux server too. */
  note(pane: string, conversations: string[]): Promise<void> {
    return this.#turns.run(async () => {
      const { [pane]: had = [], ...others } = this.#known.panes;
      if (conversations.every((id) => had.includes(id))) return;
      const panes = Object.fromEntries(Object.entries(others).slice(1 - MOST.panes));
      this.#known.panes = { ...panes, [pane]: [...new Set([...had, ...conversations])].slice(-MOST.eachPane) };
      await this.#file.write(this.#known);
    });
  }

  /** Without a pane, those of every pane. */
  forget(pane?: string): Promise<void> {
    return this.#turns.run(async () => {
      const { panes, forgotten } = this.#known;
      const had = pane === undefined ? Object.values(panes).flat() : (panes[pane] ?? []);
      if (had.length === 0) return;
      this.#known.forgotten = [...new Set([...forgotten, ...had])].slice(-MOST.forgotten);
      await this.#file.write(this.#known);
    });
  }
}
