import type { Entry } from '../model/entry.ts';
import type { Transcript, Turn } from '../model/transcript.ts';

interface NewLink {
  entry: Entry;
  field: 'parentUuid' | 'logicalParentUuid';
  uuid: string | null;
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
  const climbFrom = climber(transcript, removed, survivors);
  // An entry can be removed while its uuid lives on in a duplicate.
  const stillNamed = new Set(survivors.map(({ uuid }) => uuid));
  const latestOfTurn = new Map<Turn | undefined, Entry>();
  const newLinks: NewLink[] = [];

  const mend = (entry: Entry, field: NewLink['field'], target: Entry | undefined) => {
    if (!target?.uuid || stillNamed.has(target.uuid)) return;
    const { ancestor, turns } = climbFrom(target);
    const forked = turns.find((turn) => turn !== transcript.turnOf(entry));
    const turnmate = forked && latestOfTurn.get(forked);
    const heir = turnmate && turnmate.offset > (ancestor?.offset ?? -1) ? turnmate : ancestor;
    newLinks.push({ entry, field, uuid: heir === entry ? null : (heir?.uuid ?? null) });
  };
  for (const entry of survivors) {
    if (entry.parent) mend(entry, 'parentUuid', links.parentOf(entry));
    if (entry.logicalParent) mend(entry, 'logicalParentUuid', links.byUuid.get(entry.logicalParent));
    if (entry.uuid) latestOfTurn.set(transcript.turnOf(entry), entry);
  }
  return newLinks;
}

/** Remembers each climb, so that a long run of removed entries is climbed once. */
function climber(transcript: Transcript, removed: ReadonlySet<Entry>, survivors: Entry[]): (entry: Entry) => Climb {
  const survivingTurns = new Set(survivors.map((entry) => transcript.turnOf(entry)));
  const climbs = new Map<Entry, Climb>();
  const isOpen = (entry: Entry) => (removed.has(entry) || !entry.uuid) && !climbs.has(entry);

  return (start) => {
    const passed: Entry[] = [];
    let above: Entry | undefined = start;
    for (; above && isOpen(above); above = transcript.links.predecessorOf(above)) {
      // Marked on the way up, so that a cycle ends here.
      climbs.set(above, { turns: [] });
      passed.push(above);
    }
    let climb = (above && climbs.get(above)) ?? { ancestor: above, turns: [] };
    for (const entry of passed.reverse()) {
      const turn = transcript.turnOf(entry);
      const isNew = turn && survivingTurns.has(turn) && turn !== climb.turns[0];
      if (isNew) climb = { ...climb, turns: [turn, ...climb.turns.slice(0, 1)] };
      climbs.set(entry, climb);
    }
    return climb;
  };
}
