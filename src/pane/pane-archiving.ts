import type { EventChange, LogChanges } from '../archive/changes.ts';
import { PaneRecorder, type Sighting } from '../archive/pane-recorder.ts';
import type { ArchivedState, PaneCheckpoint, SavedPane } from '../checkpoint/schemas.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { Capture } from '../tmux/capture.ts';
import type { PaneHistory } from './history.ts';
import type { PaneHost } from './host.ts';

interface ArchivedPane {
  readonly history: PaneHistory | null;
  /** Null until the pane has been read. */
  save(): PaneCheckpoint | null;
}

/** One pane's way into the archive, and back out of it after a restart. */
export class PaneArchiving {
  readonly recorder: PaneRecorder;
  /** Its window is in several sessions, and one of them has the archive off. */
  isVetoed = false;
  /** The id of the log that the archive has been given. */
  #writtenLog = '';

  constructor(
    private readonly record: PaneRecord,
    private readonly host: PaneHost,
    private readonly pane: ArchivedPane,
  ) {
    this.recorder = new PaneRecorder(
      record,
      () => host.clock.date(),
      () => host.archive?.writeSoon(),
    );
    if (host.archive) record.log.listener = this.recorder;
  }

  /** It comes before the capture's events are logged. */
  noteOptions({ facts }: Capture): void {
    const archiving = this.isVetoed ? 'nothing' : (facts.archiving ?? 'nothing');
    if (archiving !== this.recorder.archiving) this.host.archive?.writeSoon();
    this.recorder.archiving = archiving;
  }

  /** The pane is being forgotten for good, so nothing more of it may be written. */
  stop(): void {
    this.record.log.listener = undefined;
    this.recorder.drop();
    this.#writtenLog = '';
  }

  atFirstSight({ earliest, isReplay }: Sighting, logEvents: () => void): void {
    this.recorder.sighting = { earliest, isReplay: isReplay && !this.host.archive?.isFirstServer };
    logEvents();
    this.recorder.sighting = {};
  }

  /** Makes the saved log the pane's own. */
  restore({ log, unarchived, is_private = false }: SavedPane): void {
    const { recorder, record } = this;
    // The log copies its events, so they must have their refs first.
    record.log.id = log.log_id;
    for (const event of unarchived)
      event.ref = record.log.listener?.noteEvent(event, event.text, event.ref ? event : undefined);
    for (const event of log.events) if (event.kind === 'command' && event.meta?.running) recorder.resume(event);
    recorder.isPrivate = is_private;
    record.log.restore(log);
    if (log.events.some(({ ref }) => ref)) this.#writtenLog = log.log_id;
  }

  /** The changes since the last call, with the state that goes with them. An idle pane has none. */
  async take(server: string): Promise<LogChanges[]> {
    const { log, id: paneId, isClosed, stateSince } = this.record;
    const { events, removed } = this.recorder.take();
    const isEnd = isClosed && this.#writtenLog === log.id;
    if (!log.listener || (events.length === 0 && removed.length === 0 && !isEnd)) return [];
    this.#writtenLog = log.id;
    const times = { savedAt: this.host.clock.date(), closedAt: isClosed ? stateSince : undefined };
    const changes = { logId: log.id, server, paneId, ...times, state: this.#state(), removed };
    return [{ ...changes, events: await this.#withTranscriptBodies(events) }];
  }

  #state(): string | undefined {
    const saved = this.pane.save();
    if (!saved) return undefined;
    const { session, window_index, window_name, cwd } = this.record.location;
    return JSON.stringify({
      v: 1,
      checkpoint: { ...saved, log: { ...saved.log, events: [] } },
      location: { session, window_index, window_name, cwd },
      tool: this.record.status.tool,
    } satisfies ArchivedState);
  }

  /** The log has only the start of what a transcript says. */
  async #withTranscriptBodies(changes: EventChange[]): Promise<EventChange[]> {
    const ids = changes.filter(({ event }) => event.source === 'transcript').map(({ event }) => event.id);
    const opened = ids.length > 0 ? await this.pane.history?.agents.openAll(ids).catch(this.host.onError) : [];
    const byId = new Map((opened || []).map((event) => [event.id, event]));
    return changes.map((change) => {
      const { body, body_format } = byId.get(change.event.id) ?? change.event;
      // An answer that is a secret has lost its text already.
      const isOwn = change.event.kind !== 'answer' || change.event.text.endsWith('…');
      return isOwn ? { ...change, event: { ...change.event, body, body_format } } : change;
    });
  }
}
