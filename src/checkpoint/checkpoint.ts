import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { redactEvent } from '../log/redact-event.ts';
import type { LogEvent } from '../protocol/types.ts';
import { StateFile } from '../state/state-file.ts';
import { isSameServer, type ServerIdentity } from '../tmux/listing.ts';
import { checkpointSchema, type PaneCheckpoint, serverSchema } from './schemas.ts';

export interface StoredCheckpoint {
  paneId: string;
  server: ServerIdentity;
  pane: PaneCheckpoint;
}

const FOLDER_NAME = 'checkpoint';

export function checkpointPath(stateFolder: string, paneId: string): string {
  return join(stateFolder, FOLDER_NAME, `${paneId.slice(1)}.json`);
}

/** One file a pane, so that a busy pane does not rewrite the rest and a torn file spoils only its own. */
export class Checkpoints {
  readonly #folder: string;

  constructor(
    private readonly stateFolder: string,
    private readonly server: ServerIdentity,
  ) {
    this.#folder = join(stateFolder, FOLDER_NAME);
  }

  async load(paneId: string): Promise<PaneCheckpoint | null> {
    const saved = await this.#file(paneId).read();
    return saved && isSameServer(saved.server, this.server) ? saved.pane : null;
  }

  save(paneId: string, pane: PaneCheckpoint): Promise<void> {
    const log = { ...pane.log, events: pane.log.events.map((event, _, events) => redactedOnce(event, events)) };
    return this.#file(paneId).write({ server: this.server, pane: { ...pane, log } });
  }

  remove(paneId: string): Promise<void> {
    return rm(this.#file(paneId).path, { force: true });
  }

  /** Those of any server. */
  async loadAll(): Promise<StoredCheckpoint[]> {
    const names = await readdir(this.#folder).catch(() => []);
    const paneIds = names.filter((name) => /^\d+\.json$/.test(name)).map((name) => `%${Number.parseInt(name, 10)}`);
    const files = await Promise.all(paneIds.map((paneId) => this.#file(paneId).read()));
    return paneIds.flatMap((paneId, index) => (files[index] ? [{ paneId, ...files[index] }] : []));
  }

  /** Removes the files of all other panes, and whatever a killed daemon left half written. */
  async keepOnly(paneIds: readonly string[]): Promise<void> {
    const kept = new Set(paneIds.map((id) => this.#file(id).path));
    const paths = (await readdir(this.#folder).catch(() => [])).map((name) => join(this.#folder, name));
    await Promise.all(paths.filter((path) => !kept.has(path)).map((path) => rm(path, { force: true })));
  }

  #file(paneId: string) {
    return new StateFile(
      checkpointPath(this.stateFolder, paneId),
      1,
      v.object({ server: serverSchema, pane: checkpointSchema }),
    );
  }
}

const harmless = new WeakSet<LogEvent>();

/** A busy pane is saved again and again with mostly the same events. */
function redactedOnce(event: LogEvent, events: readonly LogEvent[]): LogEvent {
  if (harmless.has(event)) return event;
  const redacted = redactEvent(event, events);
  if (JSON.stringify(redacted) === JSON.stringify(event)) harmless.add(event);
  return redacted;
}
