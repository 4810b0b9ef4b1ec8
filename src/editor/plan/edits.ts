import { groupBy } from '../model/collections.ts';
import { CONTENT } from '../model/content.ts';
import { type Entry, readEntry } from '../model/entry.ts';
import type { Pair, Placed } from '../model/exchanges.ts';
import { type JsonPath, JsonSplicer } from '../model/json-splicer.ts';
import { Transcript } from '../model/transcript.ts';
import { type Change, changesBetween } from './effect.ts';
import { type NewLink, relink } from './relink.ts';

export type Edit =
  | { kind: 'remove'; entry: Entry }
  | { kind: 'remove-block'; entry: Entry; index: number }
  | { kind: 'set'; entry: Entry; path: JsonPath; value: string | null }
  | { kind: 'replace'; entry: Entry; lines: Buffer[] };

interface Mend extends Change {
  /** The removed entry that it used to follow. */
  lost: Entry;
}

export function removeEntry(entry: Entry): Edit {
  return { kind: 'remove', entry };
}

export function removeBlock({ entry, index }: Placed<unknown>): Edit {
  return { kind: 'remove-block', entry, index };
}

export function removePair({ call, result }: Pair): Edit[] {
  return [removeBlock(call), removeBlock(result)];
}

export function setValue(entry: Entry, path: JsonPath, value: string | null): Edit {
  return { kind: 'set', entry, path, value };
}

/** What becomes of each edited entry: nothing, another entry, or several. */
export type Rewrites = Map<Entry, Entry[]>;

/** Also links whatever followed a removed entry to a survivor. */
export function applyEdits(transcript: Transcript, findings: { edits: Edit[] }[]): Transcript {
  return new Transcript(mendLinks(transcript, withRewrites(transcript.entries, rewritesFor(findings))).entries);
}

/** An entry left with no blocks is removed too. */
export function rewritesFor(findings: { edits: Edit[] }[]): Rewrites {
  const allEdits = findings.flatMap(({ edits }) => edits);
  const rewrites: Rewrites = new Map();
  for (const [entry, edits] of groupBy(allEdits, (edit) => edit.entry)) {
    rewrites.set(entry, leavesNothing(entry, edits) ? [] : reread(entry, rewrite(entry, edits)));
  }
  return rewrites;
}

export function withRewrites(entries: readonly Entry[], rewrites: Rewrites): Entry[] {
  const result: Entry[] = [];
  for (const entry of entries) {
    const rewritten = rewrites.get(entry);
    if (rewritten) for (const part of rewritten) result.push(part);
    else result.push(entry);
  }
  return result;
}

/** Finishes an edit of `original` that left `entries`, and says which links it changed. */
export function mendLinks(original: Transcript, entries: readonly Entry[]): { entries: Entry[]; mends: Mend[] } {
  const current = new Map(changesBetween(original.entries, entries).map(({ old, now }) => [old, now]));
  const removed = new Set([...current.keys()].filter((entry) => !current.get(entry)));
  const rewrites: Rewrites = new Map();
  const mends = relink(original, removed).map((link): Mend => {
    const entry = current.get(link.entry) ?? link.entry;
    const [old = entry] = rewrites.get(entry) ?? [];
    const now = withLink(old, link);
    rewrites.set(entry, [now]);
    return { old, now, lost: link.lost };
  });
  return { entries: withRewrites(entries, rewrites), mends };
}

/** Most edited lines change in this alone, so they are not read again. */
function withLink(entry: Entry, { field, uuid }: NewLink): Entry {
  const splicer = new JsonSplicer(entry.bytes);
  splicer.set([field], uuid);
  const bytes = splicer.result();
  return field === 'parentUuid'
    ? { ...entry, bytes, parent: uuid }
    : { ...entry, bytes, logicalParent: uuid ?? undefined };
}

function reread({ line, offset }: Entry, lines: Buffer[]): Entry[] {
  return lines.map((bytes, part) => readEntry(bytes, line, offset + part));
}

function leavesNothing(entry: Entry, edits: Edit[]): boolean {
  if (edits.some(({ kind }) => kind === 'remove')) return true;
  return entry.blocks.length > 0 && removedBlocks(edits).size === entry.blocks.length;
}

function removedBlocks(edits: Edit[]): Set<number> {
  return new Set(edits.filter((edit) => edit.kind === 'remove-block').map(({ index }) => index));
}

function rewrite({ bytes }: Entry, edits: Edit[]): Buffer[] {
  const replacement = edits.find((edit) => edit.kind === 'replace');
  if (replacement) return replacement.lines;

  const splicer = new JsonSplicer(bytes);
  const blocks = removedBlocks(edits);
  if (blocks.size > 0) splicer.removeElements(CONTENT, blocks);
  for (const edit of edits) if (edit.kind === 'set') splicer.set(edit.path, edit.value);
  return [splicer.result()];
}
