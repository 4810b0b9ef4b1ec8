import { type FileEntry, offsetsOf } from '../model/entry.ts';
import type { Pair } from '../model/exchanges.ts';
import type { ParsedTranscript } from '../model/transcript.ts';

/** What no clean may take from a transcript. It goes by offset, so it holds from one operation to the next. */
export class Protection {
  readonly #kept: Set<number>;
  readonly #frozen: Set<number>;

  constructor(transcript: ParsedTranscript) {
    const { entries, links } = transcript;
    const latestReply = transcript.latestReply();
    const cited = entries
      .filter(({ cites }) => cites.length > 0)
      .flatMap(({ cites }) => cites)
      .map((uuid) => links.byUuid.get(uuid));
    // The agent's next line will name one of these as its parent.
    const ends = [
      links.leaf,
      entries.findLast(({ uuid }) => uuid),
      entries.findLast(({ uuid, sidechain }) => uuid && !sidechain),
    ];
    const landmarks = entries.filter(({ typed, isBoundary, sidechain }) => typed || (isBoundary && !sidechain));
    this.#kept = offsetsOf([...latestReply, ...cited, ...ends, ...landmarks].filter((entry) => entry !== undefined));
    this.#frozen = offsetsOf(latestReply);
  }

  mayRemove(entry: FileEntry): boolean {
    return !this.#kept.has(entry.offset);
  }

  mayRemovePair({ call, result }: Pair): boolean {
    return this.mayRemove(call.entry) && this.mayRemove(result.entry);
  }

  /** The API checks the latest reply against its thinking's signature, so that reply stays as the model wrote it. */
  mayReword(entry: FileEntry): boolean {
    return !this.#frozen.has(entry.offset);
  }
}
