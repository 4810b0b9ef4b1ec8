import { groupBy } from '../model/collections.ts';
import { CONTENT } from '../model/content.ts';
import { type FileEntry, readEntry } from '../model/entry.ts';
import type { Pair, Placed } from '../model/exchanges.ts';
import { type JsonPath, JsonSplicer } from '../model/json-splicer.ts';
import { ParsedTranscript } from '../model/transcript.ts';
import { type Change, changesBetween } from './effect.ts';
import { type NewLink, relink } from './relink.ts';

export type Edit =
  | { kind: 'remove'; entry: FileEntry }
  | { kind: 'remove-block'; entry: FileEntry; index: number }
  | { kind: 'set'; entry: FileEntry; path: JsonPath; value: unknown }
  | { kind: 'unset'; entry: FileEntry; path: JsonPath }
  | { kind: 'replace'; entry: FileEntry; lines: Buffer[] };

interface Mend extends Change {
  /** The removed entry that it used to follow. */
  lost: FileEntry;
}

export function removeEntry(entry: FileEntry): Edit {
  return { kind: 'remove', entry };
}

export function removeBlock({ entry, index }: Omit<Placed<unknown>, 'block'>): Edit {
  return { kind: 'remove-block', entry, index };
}

export function removePair({ call, result }: Pair): Edit[] {
  return [removeBlock(call), removeBlock(result)];
}

export function setValue(entry: FileEntry, path: JsonPath, value: unknown): Edit {
  return { kind: 'set', entry, path, value };
}

export function unsetValue(entry: FileEntry, path: JsonPath): Edit {
  return { kind: 'unset', entry, path };
}

/** What becomes of each edited entry: nothing, another entry, or several. */
export type Rewrites = Map<FileEntry, FileEntry[]>;

/** Also links whatever followed a removed entry to a survivor. */
export function applyEdits(transcript: ParsedTranscript, findings: { edits: Edit[] }[]): ParsedTranscript {
  return new ParsedTranscript(mendLinks(transcript, withRewrites(transcript.entries, rewritesFor(findings))).entries);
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

export function withRewrites(entries: readonly FileEntry[], rewrites: Rewrites): FileEntry[] {
  const result: FileEntry[] = [];
  for (const entry of entries) {
    const rewritten = rewrites.get(entry);
    if (rewritten) for (const part of rewritten) result.push(part);
    else result.push(entry);
  }
  return result;
}

/** Finishes an edit of `original` that left `entries`, and says which links it changed. */
export function mendLinks(
  original: ParsedTranscript,
  entries: readonly FileEntry[],
): { entries: FileEntry[]; mends: Mend[] } {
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
function withLink(entry: FileEntry, { field, uuid }: NewLink): FileEntry {
  const splicer = new JsonSplicer(entry.bytes);
  splicer.set([field], uuid);
  const bytes = splicer.result();
  return field === 'parentUuid'
    ? { ...entry, bytes, parent: uuid }
    : { ...entry, bytes, logicalParent: uuid ?? undefined };
}

function reread({ line, offset }: FileEntry, lines: Buffer[]): FileEntry[] {
  return lines.map((bytes, part) => readEntry(bytes, line, offset + part));
}

function leavesNothing(entry: FileEntry, edits: Edit[]): boolean {
  if (edits.some(({ kind }) => kind === 'remove')) return true;
  return entry.blocks.length > 0 && removedBlocks(edits).size === entry.blocks.length;
}

function removedBlocks(edits: Edit[]): Set<number> {
  return new Set(edits.filter((edit) => edit.kind === 'remove-block').map(({ index }) => index));
}

function rewrite({ bytes }: FileEntry, edits: Edit[]): Buffer[] {
  const replacement = edits.find((edit) => edit.kind === 'replace');
  if (replacement) return replacement.lines;

  const splicer = new JsonSplicer(bytes);
  const blocks = removedBlocks(edits);
  if (blocks.size > 0) splicer.removeElements(CONTENT, blocks);
  for (const edit of edits) {
    if (edit.kind === 'set') splicer.set(edit.path, edit.value);
    if (edit.kind === 'unset') splicer.removeMember(edit.path);
  }
  return [splicer.result()];
}
