import { CONTENT, type ContentBlock, textsOf } from '../model/content.ts';
import { type FileEntry, parseLine, valueAt } from '../model/entry.ts';
import type { JsonPath } from '../model/json-splicer.ts';
import { type Edit, setValue } from '../plan/edits.ts';
import type { Finding, Operation, OutputLimits } from './operation.ts';

export const DEFAULT_LIMITS: OutputLimits = { threshold: 4096, keepLines: 10 };
/** However low the threshold, a line has room for its two ends and the marker. */
const MIN_LINE_CAP = 256;
/** Where Claude Code keeps a second copy of an output, to draw it. */
const COPIES = [['toolUseResult'], ['toolUseResult', 'stdout'], ['toolUseResult', 'stderr']];

export const outputs: Operation = {
  unit: 'long outputs',
  cost: 'Long shell outputs keep only their first and last lines.',
  live: 'aggressive',
  find({ entries, original }, _protection, limits) {
    const isLong = (block: ContentBlock) =>
      block.kind === 'result' &&
      block.textBytes >= limits.threshold &&
      original.callFor(block.id)?.block.family === 'shell';
    return entries
      .filter(({ blocks }) => blocks.some(isLong))
      .flatMap((entry) => entry.blocks.flatMap((block, index) => (isLong(block) ? findIn(entry, index, limits) : [])));
  },
};

function findIn(entry: FileEntry, index: number, limits: OutputLimits): Finding | [] {
  const json = parseLine(entry.bytes);
  const editAt = (path: JsonPath): Edit[] =>
    textsOf(valueAt(json, path), path).flatMap(({ path, text }) => {
      const short = shorten(text, limits);
      return short.length < text.length ? setValue(entry, path, short) : [];
    });

  const edits = editAt([...CONTENT, index, 'content']);
  if (edits.length === 0) return [];
  // With several results in one entry, there is no telling whose copy it is.
  return { edits: entry.blocks.length === 1 ? [...edits, ...COPIES.flatMap(editAt)] : edits };
}

function shorten(text: string, { threshold, keepLines }: OutputLimits): string {
  if (Buffer.byteLength(text) < threshold) return text;
  const ending = text.endsWith('\n') ? '\n' : '';
  const lines = text.slice(0, text.length - ending.length).split('\n');
  const surplus = lines.length - 2 * keepLines;
  if (surplus > 1) lines.splice(keepLines, surplus, `[… ${surplus} lines removed by panelog …]`);
  return lines.map((line) => capLine(line, Math.max(threshold, MIN_LINE_CAP))).join('\n') + ending;
}

function capLine(line: string, maxBytes: number): string {
  const bytes = Buffer.byteLength(line);
  if (bytes <= maxBytes) return line;
  // A UTF-16 unit takes three bytes at most, so the two ends fill no more than three quarters of the cap.
  const units = Math.floor(maxBytes / 8);
  const head = line.slice(0, units).replace(/[\ud800-\udbff]$/, '');
  const tail = line.slice(-units).replace(/^[\udc00-\udfff]/, '');
  return `${head}[… ${bytes - Buffer.byteLength(head + tail)} bytes removed by panelog …]${tail}`;
}
