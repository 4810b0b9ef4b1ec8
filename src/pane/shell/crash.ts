import type { PaneLog } from '../../log/pane-log.ts';
import type { LogEvent, PaneStatus } from '../../protocol/types.ts';
import { fingerprint } from '../../screen/fingerprint.ts';
import { findCrash } from '../../screen/shell/outcome.ts';
import type { Instant } from '../../util/clock.ts';
import type { PollTimer } from '../agent/poll-timer.ts';
import { Stillness } from './stillness.ts';

/** A job that goes on after a failed step prints again sooner than this. */
export const CRASH_QUIET_MS = 2000;

/** Follows a server or watcher that has failed and waits for a change, instead of exiting. */
export class CrashDetector {
  readonly #stillness: Stillness;
  #failure: PaneStatus['failure'];

  constructor(
    private readonly log: PaneLog,
    timer: PollTimer,
  ) {
    this.#stillness = new Stillness(CRASH_QUIET_MS, timer);
  }

  /** `output` is what the running program has on screen. */
  update(output: readonly string[], { now, date }: Instant): PaneStatus['failure'] {
    const line = findCrash(output);
    const key = line === null ? null : fingerprint(output);
    if (line === null) this.#failure = undefined;
    else if (key !== null && this.#stillness.hasLasted(key, now)) {
      const { id, seq, news_seq = seq } = this.#errorFor(line, date);
      this.#failure = { event_id: id, news_seq };
    }
    this.#stillness.note(key, now);
    return this.#failure;
  }

  /** What a full-screen program shows makes no events by itself. */
  #errorFor(line: string, date: number): LogEvent {
    const newest = this.log.events.findLast(({ kind }) => kind === 'error' || kind === 'command');
    if (newest?.kind === 'error') return newest;
    const { id } = this.log.append({ kind: 'error', text: line, ts: date, source: 'screen', historical: false });
    return this.log.get(id) as LogEvent;
  }
}
