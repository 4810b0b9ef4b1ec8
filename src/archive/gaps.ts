import { orderAfter } from '../log/order.ts';
import type { LogEvent } from '../protocol/types.ts';
import type { EventChange } from './changes.ts';
import { refOf } from './refs.ts';

const TEXT = {
  unarchived: 'The archive could not be written. Some events or their output are missing from it.',
  damaged: 'The archive was damaged, and has been set aside with all that came before this.',
  restarted: 'panelog was not running when this pane ended. Its last lines may have been missed.',
};

/** Beyond any that a log gives to the events that it appends, and the same for no two reasons. */
const FIRST_FOLLOWER = 16 ** 10 - Object.keys(TEXT).length;

type GapCause = keyof typeof TEXT;
type Neighbour = Pick<LogEvent, 'order' | 'seq'>;

export function gapAfter(
  logId: string,
  event: Neighbour,
  ts: number | null,
  reason: GapCause,
): LogEvent & { ref: string } {
  const order = orderAfter(event.order, FIRST_FOLLOWER + Object.keys(TEXT).indexOf(reason));
  const known = { id: order, order, seq: event.seq, ts, source: 'screen', historical: true } as const;
  return { ...known, kind: 'gap', text: TEXT[reason], meta: { reason }, ref: refOf(logId, known) };
}

/** A gap that only the archive knows of, beside another event of its pane. */
export function gapBeside(
  logId: string,
  { event, origin, cwd, at }: Pick<EventChange, 'origin' | 'cwd' | 'at'> & { event: Neighbour },
  reason: GapCause,
): EventChange {
  return { event: gapAfter(logId, event, at, reason), origin, cwd, at };
}
