import { sum } from './collections.ts';
import type { ToolCall, ToolResult } from './content.ts';
import { type FileEntry, isPrompt, offsetsOf, readEntries } from './entry.ts';
import { asPair, type Exchange, exchangesIn, type Pair, type Placed } from './exchanges.ts';
import { Links } from './links.ts';

/** What the entries of one reply share with each other, and with the results of its calls. */
export type Turn = string | FileEntry;

/** A transcript that never changes; an edit makes another. Each view of it is worked out when first asked for. */
export class ParsedTranscript {
  #size?: number;
  #links?: Links;
  #exchanges?: Map<string, Exchange>;
  #history?: FileEntry[];
  #context?: Set<number>;
  #sent?: FileEntry[];
  #pairs?: Pair[];

  constructor(readonly entries: readonly FileEntry[]) {}

  static read(bytes: Buffer): ParsedTranscript {
    return new ParsedTranscript(readEntries(bytes));
  }

  get size(): number {
    this.#size ??= sum(this.entries, ({ bytes }) => bytes.length);
    return this.#size;
  }

  get links(): Links {
    this.#links ??= new Links(this.entries);
    return this.#links;
  }

  get exchanges(): Map<string, Exchange> {
    this.#exchanges ??= exchangesIn(this.entries);
    return this.#exchanges;
  }

  /** The conversation from its start, in file order, without sidechains and abandoned branches. */
  get history(): FileEntry[] {
    this.#history ??= this.#withWholeTurns(this.links.chain());
    return this.#history;
  }

  /** The offsets of the entries that the model is sent: what follows the last compaction, and what that kept. */
  get context(): Set<number> {
    this.#context ??= offsetsOf(
      this.history.some(({ isBoundary }) => isBoundary) ? this.#sinceCompaction() : this.history,
    );
    return this.#context;
  }

  /** The entries that a request is made of, in file order. */
  get sent(): FileEntry[] {
    this.#sent ??= this.entries.filter(({ offset, isApiError }) => !isApiError && this.context.has(offset));
    return this.#sent;
  }

  /** The history's answered calls, in the order in which they were made. */
  get pairs(): Pair[] {
    if (this.#pairs) return this.#pairs;
    const history = new Set(this.history);
    const pairs = [...this.exchanges.values()].map(asPair).filter((pair) => pair !== undefined);
    this.#pairs = pairs.filter(({ call }) => history.has(call.entry));
    return this.#pairs;
  }

  callFor(id: string): Placed<ToolCall> | undefined {
    return this.exchanges.get(id)?.calls[0];
  }

  turnOf(entry: FileEntry): Turn | undefined {
    if (entry.type === 'assistant') return entry.messageId ?? entry;
    const [first] = entry.blocks;
    const caller = first?.kind === 'result' ? this.callFor(first.id)?.entry : undefined;
    return caller && (caller.messageId ?? caller);
  }

  /** The other halves of an entry's calls and results. */
  partnersOf(entry: FileEntry): Placed<ToolCall | ToolResult>[] {
    return entry.blocks.flatMap((block) =>
      block.kind === 'call' || block.kind === 'result' ? this.otherHalves(block) : [],
    );
  }

  otherHalves({ kind, id }: ToolCall | ToolResult): Placed<ToolCall | ToolResult>[] {
    return this.exchanges.get(id)?.[kind === 'call' ? 'results' : 'calls'] ?? [];
  }

  /** The entries of the model's latest reply. */
  latestReply(): FileEntry[] {
    const end = this.history.findLastIndex(({ type }) => type === 'assistant');
    const last = this.history[end];
    if (!last) return [];
    const start = this.history.findLastIndex((entry, index) => index < end && isPrompt(entry));
    const sincePrompt = this.history.slice(start + 1, end + 1);
    return sincePrompt.filter((entry) => entry.type === 'assistant' && this.turnOf(entry) === this.turnOf(last));
  }

  #sinceCompaction(): FileEntry[] {
    const chain = this.links.chain();
    const boundary = chain.findIndex(({ isBoundary }) => isBoundary);
    const preserved = chain[boundary]?.cites.flatMap((uuid) => this.links.byUuid.get(uuid) ?? []) ?? [];
    return this.#withWholeTurns([...chain.slice(0, boundary + 1), ...preserved]);
  }

  /** Parallel calls fork the chain, so a walk along it misses some calls and results of the turns that it passes. */
  #withWholeTurns(chain: FileEntry[]): FileEntry[] {
    const onChain = new Set(chain);
    const turns = new Set(chain.map((entry) => this.turnOf(entry)));
    turns.delete(undefined);
    return this.entries.filter((entry) => onChain.has(entry) || turns.has(this.turnOf(entry)));
  }
}
