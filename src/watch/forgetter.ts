import { EventEmitter } from 'node:events';
import type { PartScope } from '../archive/erase.ts';
import type { Checkpointer } from '../checkpoint/checkpointer.ts';
import type { PaneStore } from '../log/pane-store.ts';
import { forgetInLog } from '../pane/archived-events.ts';
import { forgetMarkAt, MARK_ROWS } from '../pane/forgetting.ts';
import { Refusal } from '../protocol/refusal.ts';
import { allOrFirstFailure } from '../util/all-settled.ts';
import type { Archiver } from './archiver.ts';
import type { PollerSet } from './poller-set.ts';
import type { System } from './system.ts';

interface ForgetterParts {
  system: System;
  store: PaneStore;
  pollers: PollerSet;
  checkpointer: Checkpointer;
  archiver?: Archiver;
  onError(error: unknown): void;
}

interface ForgetterEvents {
  /**
   * The user asked for a pane to be forgotten, or hid it: whatever is kept about it must go. A listener may give a
   * promise, which is waited for. It says by a truthy value that something was kept.
   */
  wipe: [paneId: string];
  /** The same for everything, including panes that are long gone. */
  wipeAll: [];
  /** Some events were forgotten, and their panes were not. */
  wipeEvents: [];
}

/** Erases what is kept of panes, and has its listeners erase their part. */
export class Forgetter extends EventEmitter<ForgetterEvents> {
  /** tmux numbers panes as it opens them, so one with a higher number than any that was listed never existed. */
  #newestPane = -1;

  constructor(private readonly parts: ForgetterParts) {
    super();
  }

  noteListed(paneId: string): void {
    this.#newestPane = Math.max(this.#newestPane, Number(paneId.slice(1)));
  }

  /** Erases all that it can, even if some of it fails. A pane that is long gone has no log, but may have left files. */
  async forget(paneId: string): Promise<void> {
    const marked = this.#forgetLog(paneId);
    await marked.catch(() => {});
    const kept = await this.#wipe(paneId).finally(() => this.#announceErased(paneId));
    // On a full disk, what was erased may have made room for the mark.
    await marked.catch(() => this.#forgetLog(paneId));
    if (!kept.some(Boolean) && Number(paneId.slice(1)) > this.#newestPane) {
      throw new Refusal(404, 'unknown_pane', `There is no pane ${paneId}, and nothing is kept of one.`);
    }
  }

  /** Forgets one event, or all that are older than a time. Gives how many the archive had. */
  async forgetEvents(scope: PartScope): Promise<number> {
    const { archiver, pollers, store, checkpointer } = this.parts;
    await archiver?.flush();
    const count = (await archiver?.forget(scope)) ?? 0;
    await Promise.all(pollers.served.map((pane) => forgetInLog(pane, scope)));
    // A reader may hold an event that has long left its pane's log.
    for (const { record } of pollers.served) record.noteForgotten();
    this.emit('wipeEvents');
    store.noteArchiveForgotten();
    store.flush();
    await checkpointer.flush();
    return count;
  }

  async forgetAll(): Promise<void> {
    const { archiver, pollers, store } = this.parts;
    // First, or the index would be rewritten once for each pane.
    const erased = Promise.resolve(archiver?.forget({ type: 'all' }));
    await erased.catch(() => {});
    store.noteArchiveForgotten();
    const paneIds = new Set([...pollers.all.map(({ pane }) => pane.id), ...pollers.unwatched]);
    const forgotten = allOrFirstFailure([...paneIds].map((id) => this.forget(id)));
    await forgotten.catch(() => {});
    await allOrFirstFailure<unknown>([...this.listeners('wipeAll').map(async (wipe) => wipe()), erased, forgotten]);
  }

  /** The pane's `@panelog-watch` has been turned off. */
  async hide(paneId: string): Promise<void> {
    this.parts.system.shellReports(paneId).hide();
    await this.#dropUnsaved(paneId);
    await this.#wipe(paneId).catch(this.parts.onError);
  }

  /** A pane that is not watched has no log, but would be read again from its scrollback. */
  async #forgetLog(paneId: string): Promise<void> {
    const { pollers, system } = this.parts;
    const pane = pollers.servedPane(paneId);
    if (pane && !pane.record.isClosed) await pane.forget();
    // It may also have closed meanwhile.
    if (pane && !pane.record.isClosed) return;
    await this.#dropUnsaved(paneId);
    if (!pollers.unwatched.includes(paneId)) return;
    const capture = await system.tmux.capture({ pane: paneId, rows: MARK_ROWS, skip: 0 });
    if (capture)
      await system.marks.set(paneId, { forgotten: forgetMarkAt(capture, system.clock.date()), seen: undefined });
  }

  #dropUnsaved(paneId: string): Promise<void> {
    this.parts.pollers.get(paneId)?.pane.archiving.stop();
    return this.parts.pollers.drop(paneId);
  }

  /** Readers may have asked the archive again before it was erased, or hold text of a pane that is long gone. */
  #announceErased(paneId: string): void {
    const { pollers, store } = this.parts;
    const poller = pollers.get(paneId);
    if (poller) poller.pane.record.noteForgotten();
    else store.withhold(paneId);
    store.flush();
  }

  #wipe(paneId: string): Promise<unknown[]> {
    const { archiver, checkpointer } = this.parts;
    const wipes = this.listeners('wipe').map(async (wipe) => wipe(paneId));
    const archived = Promise.resolve(archiver?.forget({ type: 'pane', server: archiver.server, paneId }));
    return allOrFirstFailure<unknown>([...wipes, checkpointer.erase(paneId), archived]);
  }
}
