import { type FileEntry, isConversational, isPrompt } from './entry.ts';

/** Which entry follows which. */
export class Links {
  /** Of two entries with one uuid the later counts, as it does for Claude Code. */
  readonly byUuid = new Map<string, FileEntry>();
  readonly repeated = new Set<string>();
  /** Where the conversation ends. */
  readonly leaf: FileEntry | undefined;
  /** The entries whose parent is not in the file. */
  readonly dangling: FileEntry[] = [];
  /** For an entry whose parent is missing, the entry before it in the file. */
  readonly #bridges = new Map<FileEntry, FileEntry | undefined>();

  constructor(entries: readonly FileEntry[]) {
    for (const entry of entries) {
      const { size } = this.byUuid;
      if (entry.uuid && this.byUuid.set(entry.uuid, entry).size === size) this.repeated.add(entry.uuid);
    }

    const latest: { main?: FileEntry; side?: FileEntry } = { main: undefined, side: undefined };
    const standIns = new Map<string, FileEntry | undefined>();
    for (const entry of entries) {
      if (!entry.uuid && !isConversational(entry)) continue;
      const { parent, sidechain } = entry;
      const previous = sidechain ? latest.side : latest.main;
      if (parent === undefined) this.#bridges.set(entry, previous);
      else if (parent !== null && !this.byUuid.has(parent)) {
        this.dangling.push(entry);
        // A prompt that shares its parent with an earlier entry was typed after a rewind, and must not follow it.
        if (!standIns.has(parent) || !isPrompt(entry)) standIns.set(parent, previous);
        this.#bridges.set(entry, standIns.get(parent));
      }
      if (entry.type !== 'progress') latest[sidechain ? 'side' : 'main'] = entry;
    }
    this.leaf = latest.main ?? latest.side;
  }

  parentOf(entry: FileEntry): FileEntry | undefined {
    return (entry.parent ? this.byUuid.get(entry.parent) : undefined) ?? this.#bridges.get(entry);
  }

  /** As `parentOf`, but it carries on across a compaction. */
  predecessorOf(entry: FileEntry): FileEntry | undefined {
    return this.parentOf(entry) ?? (entry.logicalParent ? this.byUuid.get(entry.logicalParent) : undefined);
  }

  /** From the leaf back to the root, through every compaction. */
  chain(): FileEntry[] {
    const chain = new Set<FileEntry>();
    for (let entry = this.leaf; entry && !chain.has(entry); entry = this.predecessorOf(entry)) chain.add(entry);
    return [...chain];
  }
}
