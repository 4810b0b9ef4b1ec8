import { hashText } from '../text/text.ts';
import type { PromptEntry } from './prompt-file.ts';
import type { SeenPrompt } from './types.ts';

/** A prompt queued during a long tool call reaches the transcript well after the hook saw it. */
const MATCH_WINDOW_MS = 30 * 60_000;
/** Where the screen stops showing what was sent. */
const ELISION = /…|\[(?:Pasted|Image)/;

/**
 * Tells which entry of a history a sighting is of. Each source may claim an entry once, so a prompt that two sources
 * saw is one entry, and a prompt sent twice is two.
 */
export class PromptMatcher {
  /** For each entry, the sighting by which each source claimed it. Sources tell everything again after a restart. */
  #claims = new Map<string, Partial<Record<SeenPrompt['source'], string>>>();

  /** The entries that the sightings add to a history or improve in it. */
  changes(history: PromptEntry[], sightings: SeenPrompt[], now: number): PromptEntry[] {
    const entries = new Map(history.map((entry) => [entry.id, entry]));
    const changed = new Map<string, PromptEntry>();
    this.#claims = new Map([...this.#claims].filter(([id]) => entries.has(id)));

    for (const sighting of sightings) {
      const key = keyOf(sighting);
      const known = entries.get(key) ?? this.#find([...entries.values()], sighting, key);
      const entry = known ? improved(known, sighting) : entryOf(key, sighting, now);
      this.#claims.set(entry.id, { ...this.#claims.get(entry.id), [sighting.source]: key });
      entries.set(entry.id, entry);
      if (entry !== known) changed.set(entry.id, entry);
    }
    return [...changed.values()];
  }

  #find(entries: PromptEntry[], sighting: SeenPrompt, key: string): PromptEntry | undefined {
    const claimOn = (entry: PromptEntry) => this.#claims.get(entry.id)?.[sighting.source];
    const distance = (entry: PromptEntry) => Math.abs(entry.ts - (sighting.ts ?? entry.ts));
    const claimed = entries.find((entry) => claimOn(entry) === key);
    if (claimed) return claimed;
    return entries
      .filter((entry) => !claimOn(entry) && couldBeSame(entry, sighting))
      .sort((left, right) => distance(left) - distance(right))[0];
  }
}

/** Prompts queued in one turn share a hook's id, and each copy of a hook that is registered twice has its own time. */
function keyOf({ source, id, ts, text }: SeenPrompt): string {
  return hashText(JSON.stringify([source, id, source === 'hook' ? null : ts, text]));
}

function entryOf(id: string, { source, ts, text }: SeenPrompt, now: number): PromptEntry {
  return ts === null ? { id, ts: now, source, text, undated: true } : { id, ts, source, text };
}

/** The screen wraps and cuts, so any other source knows better. */
function improved(entry: PromptEntry, { source, ts, text }: SeenPrompt): PromptEntry {
  if (entry.source !== 'screen' || source === 'screen' || (entry.text === text && !entry.undated)) return entry;
  return { id: entry.id, ts: ts ?? entry.ts, source: entry.source, text };
}

function couldBeSame(entry: PromptEntry, sighting: SeenPrompt): boolean {
  if (sighting.ts !== null) {
    if (entry.source === sighting.source) return false;
    if (!entry.undated && Math.abs(entry.ts - sighting.ts) > MATCH_WINDOW_MS) return false;
  }
  return shows(entry, sighting.text) || shows(sighting, entry.text);
}

function shows({ source, text }: PromptEntry | SeenPrompt, other: string): boolean {
  const [shown, whole] = [opening(text), opening(other)];
  const cut = source === 'screen' ? shown.search(ELISION) : -1;
  return cut === -1 ? shown === whole : whole.startsWith(shown.slice(0, cut));
}

/** Enough of a text to tell it from its neighbours, however it was wrapped. */
function opening(text: string): string {
  return text.slice(0, 1000).replace(/\s+/g, '').slice(0, 300);
}
