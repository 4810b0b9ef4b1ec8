import { newsSeqOf } from '../../log/pane-log.ts';
import { isAgentName, type LogEvent } from '../../protocol/types.ts';
import type { Api } from '../api.ts';
import type { PaneWithLog } from '../follow-pane.ts';
import { hasStatus } from '../http.ts';

const OUTPUT_KINDS = ['command', 'output', 'error', 'reply', 'tool'];

/** Looks through the output of a pane's current command or turn as it grows, reading only the events that have changed. */
export class OutputSearch {
  #read = { logId: '', seq: 0 };

  constructor(
    private readonly api: Api,
    private readonly isSought: (output: string) => boolean,
  ) {}

  /** The command, or else the event, whose output has it. Null if it is on screen but belongs to no event. */
  async findIn(view: PaneWithLog, after: number | undefined): Promise<{ event: LogEvent | null } | undefined> {
    const { pane } = view;
    const work = currentWork(view);
    const command = work[0]?.kind === 'command' ? work[0] : undefined;
    // Keys that are sent to a shell as it starts are echoed by the terminal, under no command.
    if (!command && pane.tool === 'shell' && view.isWhole) return undefined;

    const readSeq = this.#read.logId === pane.log_id && this.#read.seq <= pane.events_seq ? this.#read.seq : 0;
    for (const event of unreadOutput(work, readSeq, after ?? 0)) {
      if (this.isSought(await this.#outputOf(pane.pane_id, event))) return { event: command ?? event };
    }
    this.#read = { logId: pane.log_id, seq: pane.events_seq };

    const mayHaveMore = pane.activity !== 'idle' && !isAgentName(pane.tool) && pane.events_seq > (after ?? -1);
    if (!mayHaveMore) return undefined;
    const { text } = await this.api.unlogged(pane.pane_id).catch((error) => orElse(error, { text: '' }));
    return this.isSought(text) ? { event: command ?? null } : undefined;
  }

  async #outputOf(paneId: string, event: LogEvent): Promise<string> {
    const isAction = event.kind === 'command' || event.kind === 'tool';
    const known = isAction ? (event.meta?.preview ?? '') : event.text;
    if (event.meta?.lines === 0 && !event.meta.running) return '';
    const { body = known } = await this.api.event(paneId, event.id).catch((error) => orElse(error, { body: known }));
    // A tool call's body starts with its command when that is too long for its text.
    const isEchoed = event.kind === 'tool' && body.startsWith(event.text.slice(0, -1));
    return isEchoed ? body.slice(event.text.length) : body;
  }
}

/** From the last command or prompt on. An agent's own command line is no part of its turns. */
function currentWork({ pane, events }: PaneWithLog): readonly LogEvent[] {
  const start = events.findLastIndex(({ kind }) => kind === 'command' || kind === 'prompt');
  return events.slice(isAgentName(pane.tool) ? start + 1 : Math.max(0, start));
}

/** A command's body has all of its output. Once it has run for a while, events of their own have what is new. */
function unreadOutput(work: readonly LogEvent[], readSeq: number, after: number): LogEvent[] {
  const [first] = work;
  const changed = work.filter(({ kind, seq }) => OUTPUT_KINDS.includes(kind) && seq > Math.max(readSeq, after));
  if (first?.kind !== 'command') return changed;
  const beganEarlier = work.some((event) => newsSeqOf(event) <= after);
  if (beganEarlier) return changed.filter((event) => event !== first);
  return changed.includes(first) || readSeq === 0 ? [first] : changed;
}

/** An event that has aged out, or a pane that has closed, has no more to read. */
function orElse<Value>(error: unknown, value: Value): Value {
  if (hasStatus(error, 404) || hasStatus(error, 409)) return value;
  throw error;
}
