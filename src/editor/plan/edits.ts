import { CONTENT } from '../model/content.ts';
import { type Entry, readEntry } from '../model/entry.ts';
import type { Pair, Placed } from '../model/exchanges.ts';
import { type JsonPath, locate, splice, withoutElements } from '../model/json-spans.ts';
import { Transcript } from '../model/transcript.ts';
import { relink } from './relink.ts';

export type Edit =
  | { kind: 'remove'; entry: Entry }
  | { kind: 'remove-block'; entry: Entry; index: number }
  | { kind: 'set'; entry: Entry; path: JsonPath; value: string | null }
  | { kind: 'replace'; entry: Entry; lines: Buffer[] };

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

/** An entry left with no blocks goes too, and whatever followed a removed entry is linked to a survivor. */
export function applyEdits(transcript: Transcript, findings: { edits: Edit[] }[]): Transcript {
  const byEntry = new Map<Entry, Edit[]>();
  const add = (edit: Edit) => byEntry.get(edit.entry)?.push(edit) ?? byEntry.set(edit.entry, [edit]);
  for (const { edits } of findings) edits.forEach(add);

  const removed = new Set<Entry>();
  for (const [entry, own] of byEntry) if (leavesNothing(entry, own)) removed.add(entry);
  for (const { entry, field, uuid } of relink(transcript, removed)) add(setValue(entry, [field], uuid));

  const entries: Entry[] = [];
  for (const entry of transcript.entries) {
    if (removed.has(entry)) continue;
    const own = byEntry.get(entry);
    if (!own) entries.push(entry);
    else
      for (const [part, bytes] of rewrite(entry, own).entries())
        entries.push(readEntry(bytes, entry.line, entry.offset + part));
  }
  return new Transcript(entries);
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

  const blocks = removedBlocks(edits);
  const removals = blocks.size > 0 ? withoutElements(bytes, CONTENT, blocks) : [];
  const values = edits
    .filter((edit) => edit.kind === 'set')
    .map(({ path, value }) => ({ ...locate(bytes, path), text: JSON.stringify(value) }));
  return [splice(bytes, [...removals, ...values])];
}
