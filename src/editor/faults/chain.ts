import { type FileEntry, isConversational, isPrompt } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { removeBlock, removeEntry, setValue } from '../plan/edits.ts';
import type { Diagnosis } from './check.ts';

type Mend = Pick<Diagnosis, 'line' | 'fix' | 'edits'>;

export function missingParents({ links }: ParsedTranscript): Diagnosis[] {
  return links.dangling.map((entry) => ({
    kind: 'chain_missing_parent',
    message: `Its parent ${entry.parent} is not in the file.`,
    ...reattach(entry, links.parentOf(entry)),
  }));
}

export function cycles({ entries, links }: ParsedTranscript): Diagnosis[] {
  const walkOf = new Map<FileEntry, FileEntry>();
  const diagnoses: Diagnosis[] = [];
  for (const start of entries) {
    const walked: FileEntry[] = [];
    let entry: FileEntry | undefined = start;
    for (; entry && !walkOf.has(entry); entry = links.parentOf(entry)) {
      walkOf.set(entry, start);
      walked.push(entry);
    }
    if (!entry || walkOf.get(entry) !== start) continue;
    const earliest = walked
      .slice(walked.indexOf(entry))
      .reduce((left, right) => (right.offset < left.offset ? right : left));
    diagnoses.push({
      kind: 'chain_cycle',
      message: 'It is its own ancestor.',
      ...reattach(earliest, entryBefore(earliest, entries)),
    });
  }
  return diagnoses;
}

export function badStart(transcript: ParsedTranscript): Diagnosis[] {
  const { history, entries, links } = transcript;
  const opening = history.find((entry) => isConversational(entry) || entry.isBoundary);
  const root = links.chain().at(-1);
  if (!root || opening?.type !== 'assistant') return [];

  const fault = { kind: 'chain_bad_start', message: 'The conversation opens with a reply.' } as const;
  const stranded = root.parent === null ? entryBefore(root, entries) : undefined;
  const hasEarlierPrompt = entries.some((entry) => entry.offset < root.offset && isPrompt(entry));
  if (stranded && hasEarlierPrompt) return [{ ...fault, ...reattach(root, stranded) }];
  return [{ ...fault, ...dropOpening(transcript, opening) }];
}

function dropOpening(transcript: ParsedTranscript, { line }: FileEntry): Mend {
  const firstPrompt = transcript.history.findIndex(isPrompt);
  if (firstPrompt < 0) return { line, fix: null, edits: [] };
  const replies = transcript.history.slice(0, firstPrompt).filter(({ type }) => type === 'assistant');
  const results = replies.flatMap((entry) => transcript.partnersOf(entry));
  return {
    line,
    fix: 'Remove the replies before the first prompt.',
    edits: [...replies.map(removeEntry), ...results.map(removeBlock)],
  };
}

/** A new root would strand everything before it, so an entry becomes one only when nothing is. */
function reattach(entry: FileEntry, parent: FileEntry | undefined): Mend {
  return {
    line: entry.line,
    fix: parent?.uuid ? `Attach it to line ${parent.line}.` : 'Make it the start of the conversation.',
    edits: [setValue(entry, ['parentUuid'], parent?.uuid ?? null)],
  };
}

function entryBefore({ offset, sidechain }: FileEntry, entries: readonly FileEntry[]): FileEntry | undefined {
  return entries.findLast(
    (entry) => entry.offset < offset && entry.uuid && entry.sidechain === sidechain && entry.type !== 'progress',
  );
}
