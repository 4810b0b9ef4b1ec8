import { type FileEntry, isConversational } from '../model/entry.ts';
import type { Links } from '../model/links.ts';
import type { ParsedTranscript, Turn } from '../model/transcript.ts';

export interface NewLink {
  entry: FileEntry;
  field: 'parentUuid' | 'logicalParentUuid';
  uuid: string | null;
  lost: FileEntry;
}

/** What is found by climbing from a removed entry. */
interface Climb {
  /** The nearest ancestor that survives. */
  ancestor?: FileEntry;
  /** The two nearest turns on the way that are removed only in part. The first may be the climber's own. */
  turns: Turn[];
}

/**
 * The links to change so that nothing hangs from a removed entry. Its children pass to its nearest surviving ancestor,
 * except among parallel calls. There the ancestor may lie above the fork, and the calls that remain would drop out of
 * the conversation, so the children pass to the last of those.
 */
export function relink(transcript: ParsedTranscript, removed: ReadonlySet<FileEntry>): NewLink[] {
  if (![...removed].some(({ uuid }) => uuid)) return [];
  const { entries, links } = transcript;
  const survivors = entries.filter((entry) => !removed.has(entry));
  const turnOf = partlyRemovedTurns(transcript, removed, survivors);
  const climbFrom = climber(links, removed, turnOf);
  // An entry can be removed while its uuid lives on in a duplicate.
  const stillNamed = new Set(survivors.filter(({ uuid }) => uuid && links.repeated.has(uuid)).map(({ uuid }) => uuid));
  const latestOfTurn = new Map<Turn, FileEntry>();
  const newLinks: NewLink[] = [];

  const mend = (entry: FileEntry, field: NewLink['field'], target: FileEntry | undefined) => {
    if (!target || !removed.has(target) || stillNamed.has(target.uuid)) return;
    const { ancestor, turns } = climbFrom(target);
    const forked = turns.find((turn) => turn !== turnOf.get(entry));
    const turnmate = forked && latestOfTurn.get(forked);
    const heir = turnmate && turnmate.offset > (ancestor?.offset ?? -1) ? turnmate : ancestor;
    newLinks.push({ entry, field, lost: target, uuid: heir === entry ? null : (heir?.uuid ?? null) });
  };
  for (const entry of survivors) {
    if (entry.parent) mend(entry, 'parentUuid', links.parentOf(entry));
    if (entry.logicalParent) mend(entry, 'logicalParentUuid', links.byUuid.get(entry.logicalParent));
    const turn = turnOf.get(entry);
    if (turn && entry.uuid) latestOfTurn.set(turn, entry);
  }
  return newLinks;
}

/** The turn of each entry, for the turns that lose some of their entries and keep others. */
function partlyRemovedTurns(
  transcript: ParsedTranscript,
  removed: ReadonlySet<FileEntry>,
  survivors: FileEntry[],
): Map<FileEntry, Turn> {
  const turnOf = new Map<FileEntry, Turn>();
  const note = (entries: FileEntry[], turns: Set<Turn | undefined>) => {
    for (const entry of turns.size > 0 ? entries : []) {
      const turn = transcript.turnOf(entry);
      if (turn && turns.has(turn)) turnOf.set(entry, turn);
    }
  };
  const messages = [...removed].filter(isConversational);
  note(survivors, new Set(messages.map((entry) => transcript.turnOf(entry))));
  note(messages, new Set(turnOf.values()));
  return turnOf;
}

/** Remembers each climb, so that a long run of removed entries is climbed once. */
function climber(
  links: Links,
  removed: ReadonlySet<FileEntry>,
  turnOf: Map<FileEntry, Turn>,
): (entry: FileEntry) => Climb {
  const climbs = new Map<FileEntry, Climb>();
  const isOpen = (entry: FileEntry) => (removed.has(entry) || !entry.uuid) && !climbs.has(entry);

  return (start) => {
    const passed: FileEntry[] = [];
    let above: FileEntry | undefined = start;
    for (; above && isOpen(above); above = links.predecessorOf(above)) {
      // Marked on the way up, so that a cycle ends here.
      climbs.set(above, { turns: [] });
      passed.push(above);
    }
    let climb = (above && climbs.get(above)) ?? { ancestor: above, turns: [] };
    for (const entry of passed.reverse()) {
      const turn = turnOf.get(entry);
      if (turn && turn !== climb.turns[0]) climb = { ...climb, turns: [turn, ...climb.turns.slice(0, 1)] };
      climbs.set(entry, climb);
    }
    return climb;
  };
}
