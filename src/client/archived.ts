import type { DiffResponse, HistoryEvent, HistoryEventWithBody } from '../protocol/history.ts';
import type { Pane } from '../protocol/types.ts';
import { type ArchiveClient, ArchiveReader } from './archive-reader.ts';
import { describeOutcome } from './describe.ts';
import { formatClock } from './format.ts';

const RUNNING_REFRESH_MS = 2000;

interface Source<Value> {
  load(signal: AbortSignal): Promise<Value>;
  /** Whether it has text of that pane. */
  isFrom(value: Value, paneId: string): boolean;
  isGrowing?(value: Value): boolean;
}

/** One answer of the archive, for as long as the archive would give it again. */
export class Archived<Value> extends ArchiveReader {
  value: Value | undefined;
  #refresh: ReturnType<typeof setTimeout> | undefined;

  constructor(
    client: ArchiveClient,
    private readonly source: Source<Value>,
  ) {
    super(client);
    this.reload();
  }

  reload(): void {
    clearTimeout(this.#refresh);
    void this.request(this.source.load, (value) => {
      this.value = value;
      if (value && this.source.isGrowing?.(value)) this.#refresh = setTimeout(() => this.reload(), RUNNING_REFRESH_MS);
    });
  }

  override dispose(): void {
    super.dispose();
    clearTimeout(this.#refresh);
  }

  protected drop(paneId: string): void {
    if (this.value && this.source.isFrom(this.value, paneId)) this.value = undefined;
  }
}

export function archivedEvent(client: ArchiveClient, ref: string): Archived<HistoryEventWithBody> {
  return new Archived(client, {
    load: (signal) => client.api.historyEvent(ref, signal),
    isFrom: ({ pane_id }, paneId) => pane_id === paneId,
    isGrowing: ({ meta }) => meta?.running === true,
  });
}

/** An event against its previous run. The diff comes without the two lines that name the refs. */
export function archivedComparison(client: ArchiveClient, { ref, pane_id }: HistoryEvent): Archived<DiffResponse> {
  return new Archived(client, {
    async load() {
      const { against, diff } = await client.api.historyDiff(ref);
      return { against, diff: diff.replace(/^--- .*\n\+\+\+ .*\n/, '').replace(/\n$/, '') };
    },
    isFrom: ({ against }, paneId) => pane_id === paneId || against.pane_id === paneId,
  });
}

/** Their directories, the last used first. */
export function archivedProjects(client: ArchiveClient): Archived<string[]> {
  return new Archived(client, {
    load: async () => (await client.api.projects()).projects.map(({ cwd }) => cwd),
    isFrom: () => false,
  });
}

export function describeComparison({ against, diff }: DiffResponse): string {
  const facts = [against.ts === null ? '' : formatClock(against.ts), describeOutcome(against)].filter(Boolean);
  const run = `the previous run${facts.length > 0 ? ` (${facts.join(' · ')})` : ''}`;
  return diff ? `Changes since ${run}` : `The same output as ${run}`;
}

/** The pane that something came from, if it is still listed. An archived pane's id may be another's by now. */
export function paneOf(
  { pane_id, log_id }: { pane_id: string; log_id?: string },
  panes: ReadonlyMap<string, Pane>,
): Pane | undefined {
  const pane = panes.get(pane_id);
  return log_id === undefined || pane?.log_id === log_id ? pane : undefined;
}
