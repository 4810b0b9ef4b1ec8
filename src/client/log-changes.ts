import type { LogEvent } from '../protocol/types.ts';

/** A pane's log as it was at one moment. */
export interface LogVersion {
  log_id: string;
  events_seq: number;
  events: readonly LogEvent[];
}

/**
 * The events that were added or revised between two looks at a log. A higher `seq` is not the only sign: a daemon that
 * is killed loses its last changes, and the next one gives their numbers to others.
 */
export function changesBetween(earlier: LogVersion, later: LogVersion): readonly LogEvent[] {
  if (later.log_id !== earlier.log_id) return later.events;
  const known = new Set(earlier.events.map(versionOf));
  const oldest = earlier.events[0]?.order ?? '';
  return later.events.filter(
    (event) => event.seq > earlier.events_seq || (event.order >= oldest && !known.has(versionOf(event))),
  );
}

function versionOf({ id, seq, meta }: LogEvent): string {
  return `${id} ${seq} ${meta?.running ?? false}`;
}
