import { readdir, rm, rmdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

const ROOT_NAME = 'prompts';

/** Pane ids start again with every tmux server. */
export interface Server {
  pid: number;
  /** Unix seconds. */
  startTime: number;
}

/** Where the panes of one tmux server keep their prompts and session records. */
export class PaneFiles {
  readonly #root: string;
  readonly #folder: string;

  constructor(stateFolder: string, { pid, startTime }: Server) {
    this.#root = join(stateFolder, ROOT_NAME);
    this.#folder = join(this.#root, `${pid}-${startTime}`);
  }

  prompts(paneId: string): string {
    return join(this.#folder, `${paneId.slice(1)}.jsonl`);
  }

  session(paneId: string): string {
    return join(this.#folder, `${paneId.slice(1)}.session.json`);
  }

  /** The panes that have a file. */
  async paneIds(): Promise<string[]> {
    return [...new Set((await namesIn(this.#folder)).flatMap((name) => paneOf(name) ?? []))];
  }

  /** Removes the files, of this server and earlier ones, whose pane is gone and that were last written before a time. */
  async prune(isPresent: (paneId: string) => boolean, before: number): Promise<void> {
    for (const server of await namesIn(this.#root)) {
      const folder = join(this.#root, server);
      for (const name of await namesIn(folder)) {
        const paneId = folder === this.#folder && paneOf(name);
        if (paneId && isPresent(paneId)) continue;
        const path = join(folder, name);
        if ((await stat(path)).mtimeMs < before) await rm(path, { force: true });
      }
      // It fails, as it should, while files remain.
      if (folder !== this.#folder) await rmdir(folder).catch(() => {});
    }
  }
}

/** The files that a pane id has, under any server. */
export async function filesOfPane(stateFolder: string, paneId: string): Promise<string[]> {
  const root = join(stateFolder, ROOT_NAME);
  const paths: string[] = [];
  for (const server of await namesIn(root)) {
    const names = await namesIn(join(root, server));
    paths.push(...names.filter((name) => paneOf(name) === paneId).map((name) => join(root, server, name)));
  }
  return paths;
}

function paneOf(fileName: string): string | undefined {
  return /^\d+\.(jsonl|session\.json)$/.test(fileName) ? `%${Number.parseInt(fileName, 10)}` : undefined;
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
