import { pace } from '../agents/store/pace.ts';
import { orderOf } from '../log/order.ts';
import { CONTEXT_LINES, type Query } from '../log/query.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import type { PaneHistory } from '../pane/history.ts';
import type { AgentSpan } from '../pane/shell/history.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import type { SearchHit } from '../protocol/responses.ts';
import type { EventWithBody, LogEvent } from '../protocol/types.ts';
import { lettersOf } from '../screen/agent/wording.ts';
import type { Line } from '../screen/screen.ts';
import { plainText } from '../text/text.ts';
import { ReportedCounts } from './reported-counts.ts';

/** One search of one pane. Each source gives its hits newest first, less those that an earlier source gave. */
export class PaneSearch {
  readonly #logId: string;
  /** The log's hits by event, for transcripts, and by line, for scrollback. */
  readonly #events = new ReportedCounts();
  readonly #lines = new ReportedCounts();
  /** An agent draws its words with marks and wrapping of its own, so only their letters compare. */
  readonly #said: string[] = [];

  constructor(
    readonly pane: WatchedPane,
    private readonly query: Query,
    private readonly signal: AbortSignal,
  ) {
    this.#logId = pane.record.log.id;
  }

  /** False once the pane has been forgotten. */
  get isCurrent(): boolean {
    return this.pane.record.log.id === this.#logId;
  }

  async *inLog(): AsyncGenerator<SearchHit> {
    const { record } = this.pane;
    // What follows a command is in the command's body as well.
    let underCommand = new ReportedCounts();
    for (const event of record.log.events.toReversed()) {
      await pace();
      this.signal.throwIfAborted();
      const lines = this.#linesOf({ ...event, body: record.body(event.id)?.text });
      for (const index of this.query.findIn(lines)) {
        const line = (lines[index] ?? '').trim();
        const isCommandLine = event.kind === 'command' && index === 0;
        if (event.kind === 'command' && !isCommandLine && underCommand.take(line)) continue;
        underCommand.add(line);
        this.#events.add(String(event.meta?.entry ?? event.id));
        // In scrollback a command has its prompt before it, but the command's id is that line's place.
        this.#lines.add(isCommandLine ? event.id : line);
        this.#said.push(lettersOf(line));
        yield this.#hit('log', lines, index, event);
      }
      if (event.kind === 'command') underCommand = new ReportedCounts();
    }
  }

  async *inTranscripts(agents: Pick<AgentPanes, 'search'>, limit: number): AsyncGenerator<SearchHit> {
    const events = await agents.search(this.pane.id, limit, (text) => {
      this.signal.throwIfAborted();
      return this.query.isIn(text);
    });
    for (const event of events.toReversed()) {
      await pace();
      const lines = this.#linesOf(event);
      // The log has the start of an event's text.
      const unreported = this.query.findIn(lines);
      while (this.#events.take(event.id)) unreported.pop();
      for (const index of unreported) yield this.#hit('transcript', lines, index, event);
    }
  }

  async *inScrollback(): AsyncGenerator<SearchHit> {
    const { history, record } = this.pane;
    if (!history || record.isClosed) return;
    for await (const { lines, from, to } of overlapping(history.linesUpFrom())) {
      this.signal.throwIfAborted();
      const texts = lines.map(({ text }) => text);
      // Nearly every batch has no match, and folding it whole is cheaper than line by line.
      if (!this.query.isIn(texts.join('\n'))) continue;
      for (const index of this.query.findIn(texts)) {
        const line = lines[index];
        const isNew = line && index >= from && index < to && !this.#wasReported(line, history);
        if (isNew) yield { ...this.#hit('scrollback', texts, index), order: orderOf(line) };
      }
    }
  }

  #wasReported(line: Line, { shell }: PaneHistory): boolean {
    const order = orderOf(line);
    const span = shell.agentSpans.find((candidate) => isWithin(order, candidate));
    if (!span) return this.#lines.take(order) || this.#lines.take(line.text.trim());
    const letters = lettersOf(line.text);
    return this.#hasTranscript(span) || this.#said.some((said) => said.includes(letters));
  }

  #hasTranscript({ from, to }: AgentSpan): boolean {
    // An agent's events sort straight after the line above its first.
    const run = { from: { ...from, address: from.address - 1 }, to };
    return this.pane.record.log.events.some(({ source, order }) => source === 'transcript' && isWithin(order, run));
  }

  /** None if the event has no match, which saves splitting nearly all of them. */
  #linesOf({ kind, text, meta, body = meta?.preview ?? '' }: EventWithBody): string[] {
    const isInBody = this.query.isIn(body);
    if (!isInBody && !this.query.isIn(text)) return [];
    // Other texts are excerpts of their bodies, as is a tool's command that was too long for its text.
    const isHeading = kind === 'command' || (kind === 'tool' && !body.startsWith(text.slice(0, -1)));
    const parts = isHeading ? [text, body] : [isInBody ? body : text];
    return plainText(parts.join('\n')).trimEnd().split('\n');
  }

  #hit(source: SearchHit['source'], lines: string[], index: number, event?: LogEvent): SearchHit {
    const origin = { pane_id: this.pane.id, source, ts: event?.ts ?? null, kind: event?.kind, event_id: event?.id };
    return { ...origin, ...this.query.passageAt(lines, index) };
  }
}

function isWithin(order: string, { from, to }: AgentSpan): boolean {
  return order >= orderOf(from) && (to === null || order < orderOf(to));
}

/** Regroups batches, newest first, so that each line from `from` up to `to` has its context on both sides. */
async function* overlapping(batches: AsyncIterable<Line[]>) {
  let carried: Line[] = [];
  let waiting = 0;
  for await (const batch of batches) {
    const lines = [...batch, ...carried];
    const to = batch.length + waiting;
    waiting = Math.min(CONTEXT_LINES, to);
    carried = lines.slice(0, 2 * CONTEXT_LINES);
    yield { lines, from: waiting, to };
  }
  yield { lines: carried, from: 0, to: waiting };
}
