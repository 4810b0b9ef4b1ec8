import { formatTime } from '../client/format.ts';
import { seemsToHaveFailed } from '../log/need.ts';
import type { EventWithBody } from '../protocol/types.ts';
import { plainText } from '../text/text.ts';

const KIND_WIDTH = 8;
const NO_TIME = 'earlier ';

export function formatEvent(event: EventWithBody): string {
  const { ts, kind, text, meta } = event;
  const time = ts === null ? NO_TIME : formatTime(ts, { withSeconds: true });
  const notes = [
    meta?.running && 'running',
    meta?.exit_code !== undefined && `exit ${meta.exit_code}`,
    seemsToHaveFailed(event) && 'probably failed',
    meta?.duration_ms !== undefined && `${(meta.duration_ms / 1000).toFixed(1)} s`,
    meta?.options?.join(' / '),
  ].filter(Boolean);
  const lead = `${time}  ${kind.padEnd(KIND_WIDTH)}  `;
  const heading = plainText(notes.length > 0 ? `${text}  (${notes.join(', ')})` : text);
  const output = event.body ? `\n${event.body}`.replaceAll('\n', '\n    ') : '';
  return lead + heading.replaceAll('\n', `\n${' '.repeat(lead.length)}`) + output;
}
