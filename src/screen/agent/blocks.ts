import { textWidth } from '../../text/width.ts';
import type { BlockKind, BlockRule, Markers } from './markers.ts';
import { type AgentPage, hasTrait } from './rows.ts';
import { resolveTurns } from './turns.ts';
import { unwrap } from './wording.ts';

/** How many rows a rule may look at. */
const LOOKAHEAD = 8;

/** Rows that belong together: a prompt, a reply, a tool call with its output. */
export interface Block {
  /** `cut` is the rest of a block that starts above the first row. */
  kind: BlockKind | 'cut';
  row: number;
  text: string;
  /** See `BlockRule`. */
  mayBeInterrupt?: boolean;
}

interface OpenBlock {
  kind: Block['kind'] | 'turn';
  row: number;
  rule?: BlockRule;
  indent: number;
  paragraphs: number;
  rows: string[];
  answer?: string;
}

export function blocksOf(page: AgentPage, markers: Markers): Block[] {
  let block: OpenBlock = { kind: 'cut', row: 0, indent: markers.indent, paragraphs: 0, rows: [] };
  const blocks = [block];
  for (const [index, row] of page.rows.entries()) {
    if (row && !page.rows[index - 1]) block.paragraphs++;
    const started = row ? startAt(page, index, markers, block) : null;
    // Calls may stand in one paragraph, of which only the last was refused.
    if (started && (!holds(block, page, index) || (block.kind === 'other' && started.kind === 'refusal'))) {
      block = started;
      blocks.push(block);
    } else {
      block.rows.push(withoutIndent(row, block));
    }
  }
  const kinds = resolveTurns(
    blocks.map(({ kind, row, rule }) => ({ kind, gap: gapAbove(page, row), isPadded: Boolean(rule?.isPadded) })),
    gapAbove(page, page.rows.length),
  );
  return blocks.map(({ row, rows, rule, indent, answer }, index) => ({
    kind: kinds[index] ?? 'other',
    row,
    text: answer ?? unwrap(rows, page.width - indent),
    ...(rule?.mayBeInterrupt && { mayBeInterrupt: true }),
  }));
}

/** Whether a row belongs to a block whatever it says. */
function holds({ rule, paragraphs }: OpenBlock, page: AgentPage, index: number): boolean {
  if (rule?.gutter) return paragraphs === 1 && rule.gutter.test(page.rows[index] ?? '');
  return paragraphs <= (rule?.paragraphs ?? -1);
}

function startAt(page: AgentPage, index: number, markers: Markers, above: OpenBlock): OpenBlock | null {
  const row = page.rows[index] ?? '';
  const bare = { row: index, indent: 0, paragraphs: 1, rows: [row] };
  const isQuoted = above.kind === 'prompt' || above.kind === 'reply';
  const ahead = page.rows.slice(index, index + LOOKAHEAD).join('\n');
  const rule = markers.blocks.find(
    ({ start, trait, gap }) =>
      start.test(ahead) && (!gap || gapAbove(page, index) >= gap) && (!trait || hasTrait(page.spansAt(index), trait)),
  );
  if (markers.banner.test(row) && (rule || !isQuoted)) return { ...bare, kind: 'banner' };
  if (!rule) return isOver(above, page, index) ? { ...bare, kind: 'other' } : null;
  if (rule.isUnmarked && (above.rule === rule || above.kind === 'cut')) return null;
  if (rule.gutter && index === 0) return { ...bare, kind: 'other', rule };

  const match = rule.start.exec(ahead);
  const marker = match?.[0] ?? '';
  const answer = match?.groups?.answer;
  return { ...bare, kind: rule.kind, rule, indent: textWidth(marker), rows: [row.slice(marker.length)], answer };
}

/** A block that is bounded by its gutter, its paragraphs or its shading takes no stray rows, such as a hint. */
function isOver({ kind, row, rule }: OpenBlock, page: AgentPage, index: number): boolean {
  if (rule?.gutter || rule?.paragraphs) return true;
  const isShaded = (at: number) =>
    page.spansAt(at).some(({ text, style }) => text.trim() && style.background !== undefined);
  return kind === 'prompt' && isShaded(row) && !isShaded(index);
}

function gapAbove({ rows }: AgentPage, index: number): number {
  let gap = 0;
  while (rows[index - gap - 1] === '') gap++;
  return gap;
}

function withoutIndent(row: string, { rule, indent }: OpenBlock): string {
  if (rule?.gutter) return row.replace(rule.gutter, '');
  return row.slice(Math.min(indent, row.length - row.trimStart().length));
}
