import { type Entry, isConversational } from '../model/entry.ts';
import type { Links } from '../model/links.ts';
import type { Transcript, Turn } from '../model/transcript.ts';

export interface NewLink {
  entry: Entry;
  field: 'parentUuid' | 'logicalParentUuid';
  uuid: string | null;
  lost: Entry;
}

/** What is found by climbing from a removed entry. */
interface Climb {
  /** The nearest ancestor that survives. */
  ancestor?: Entry;
  /** The two nearest turns on the way that are removed only in part. The first may be the climber's own. */
  turns: Turn[];
}

/**
 * The links to change so that nothing hangs from a removed entry. Its children pass to its nearest surviving ancestor,
 * except among parallel calls. There the ancestor may lie above the fork, and the calls that remain would drop out of
 * the conversation, so the children pass to the last of those.
 */
export function relink(transcript: Transcript, removed: ReadonlySet<Entry>): NewLink[] {
  if (![...removed].some(({ uuid }) => uuid)) return [];
  const { entries, links } = transcript;
  const survivors = entries.filter((entry) => !removed.has(entry));
  const turnOf = partlyRemovedTurns(transcript, removed, survivors);
  const climbFrom = climber(links, removed, turnOf);
  // An entry can be removed while its uuid lives on in a duplicate.
  const stillNamed = new Set(survivors.filter(({ uuid }) => uuid && links.repeated.has(uuid)).map(({ uuid }) => uuid));
  const latestOfTurn = new Map<Turn, Entry>();
  const newLinks: NewLink[] = [];

  const mend = (entry: Entry, field: NewLink['field'], target: Entry | undefined) => {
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
function partlyRemovedTurns(transcript: Transcript, removed: ReadonlySet<Entry>, survivors: Entry[]): Map<Entry, Turn> {
  const turnOf = new Map<Entry, Turn>();
  const note = (entries: Entry[], turns: Set<Turn | undefined>) => {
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
function climber(links: Links, removed: ReadonlySet<Entry>, turnOf: Map<Entry, Turn>): (entry: Entry) => Climb {
  const climbs = new Map<Entry, Climb>();
  const isOpen = (entry: Entry) => (removed.has(entry) || !entry.uuid) && !climbs.has(entry);

  return (start) => {
    const passed: Entry[] = [];
    let above: Entry | undefined = start;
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
