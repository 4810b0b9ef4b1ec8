import { basename } from 'node:path';
import { folderName, NEED_LABELS, storyOf, totalChanges } from '../../client/describe.ts';
import { formatAge, formatUnread } from '../../client/format.ts';
import type { Tools } from '../../client/tools.ts';
import { paneAddress } from '../../protocol/pane-names.ts';
import type { Need, PaneDigest } from '../../protocol/responses.ts';
import type { Pane, Question } from '../../protocol/types.ts';
import { plural } from '../../text/text.ts';
import {
  fitWidth,
  hang,
  lineWidth,
  type ScreenSize,
  type StyledLine,
  spaces,
  span,
  spread,
  truncate,
} from '../terminal/line.ts';
import { clampLines, paragraph, wrapWords } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { dotted, faint, strong } from '../widgets/chrome.ts';
import { changeCounts, markOf, withEmphasis, withoutFolder } from './event.ts';

const NEED_WIDTH = 15;
const WIDEST_NAME = 24;
const QUESTION_ROWS = 4;

export const NEED_MARKS: Record<Need, { mark: string; style: string }> = {
  waiting: { mark: '?', style: `${STYLE.strong};${STYLE.attention}` },
  failed: { mark: '✗', style: STYLE.bad },
  finished: { mark: '✓', style: STYLE.good },
  working: { mark: '●', style: STYLE.accent },
  idle: { mark: '○', style: STYLE.faint },
  closed: { mark: '×', style: STYLE.faint },
};

export function paneName(pane: Pane): string {
  return `${paneAddress(pane)} ${pane.window_name}`;
}

/** Adds its id to the name of each pane that shares one, as a closed pane may with the pane in its place. */
export function withDistinctNames(panes: PaneDigest[]): PaneDigest[] {
  const uses = new Map<string, number>();
  for (const name of panes.map(paneName)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const distinct = (pane: PaneDigest) => ({ ...pane, window_name: `${pane.window_name} ${pane.pane_id}` });
  return panes.map((pane) => (uses.get(paneName(pane)) === 1 ? pane : distinct(pane)));
}

export function paneTitle(pane: Pane, tools: Tools): StyledLine {
  return dotted(strong(paneName(pane)), faint(tools.label(pane.tool)), faint(folderName(pane)));
}

export function activityOf(pane: Pane): StyledLine {
  const live = pane.activity === 'running' ? 'working' : pane.activity;
  return needLabel(pane.closed ? 'closed' : live, pane);
}

export function nameColumnWidth(panes: Pane[]): number {
  return Math.min(WIDEST_NAME, Math.max(...panes.map((pane) => lineWidth([span(paneName(pane))]))));
}

/** A pane on one row of a table. */
export function paneRow(pane: PaneDigest, nameWidth: number, width: number): StyledLine {
  const columns = [
    ...fitWidth(needLabel(pane.need, pane), NEED_WIDTH),
    ...fitWidth(nameOf(pane), nameWidth),
    spaces(2),
  ];
  return [...columns, ...spread(headlineOf(pane), unreadOf(pane), width - lineWidth(columns))];
}

/** A pane on two rows, for a narrow list that is grouped under headings. */
export function paneCard(pane: PaneDigest, width: number): StyledLine[] {
  return [
    spread(nameOf(pane), dotted(unreadOf(pane), faint(formatAge(pane.state_since))), width),
    [spaces(2), ...headlineOf(pane)],
  ];
}

export function needHeading(need: Need): StyledLine {
  return [span(` ${NEED_MARKS[need].mark} ${NEED_LABELS[need]}`, NEED_MARKS[need].style)];
}

export function questionLines({ text, options }: Question, width: number): StyledLine[] {
  const asked = clampLines(paragraph(text, width - 2), QUESTION_ROWS, width - 2);
  const choices = options.map((option, index) =>
    truncate([spaces(2), ...strong(`${index + 1} `), span(option)], width),
  );
  return [...hang(markOf('question'), asked), ...choices];
}

/** What changed since the pane was last looked at. */
export function digestLines(pane: PaneDigest, width: number): StyledLine[] {
  return [...storyLines(pane, width, false), ...pane.files.map((file) => fileLine([file], width))];
}

/** The same in no more than `height` rows: the latest milestones, and the files on one row if need be. */
export function briefDigestLines(pane: PaneDigest, { width, height }: ScreenSize): StyledLine[] {
  const story = storyLines(pane, width, true);
  const { files } = pane;
  const groups = files.length === 0 || story.length + files.length <= height ? files.map((file) => [file]) : [files];
  const latest = story.slice(Math.max(0, story.length + groups.length - height));
  return [...latest, ...groups.map((group) => fileLine(group, width))];
}

export function digestTotals(pane: PaneDigest): StyledLine {
  const { unread, files, failures } = pane;
  return dotted(
    faint(unread > 0 ? `${formatUnread(pane)} new` : ''),
    faint(files.length > 0 ? plural(files.length, 'file') : ''),
    failures.length > 0 ? [span(plural(failures.length, 'failure'), STYLE.bad)] : [],
  );
}

function storyLines(pane: PaneDigest, width: number, isBrief: boolean): StyledLine[] {
  const { question, cwd } = pane;
  const story = storyOf(pane);
  // Above the brief form stands the open question, in full.
  if (isBrief && question && story.at(-1)?.kind === 'question') story.pop();
  return story.flatMap(({ kind = 'tool', text, isFailure }) => {
    const line = kind === 'reply' ? withEmphasis(text.replace(/^#+ /, '')) : [span(withoutFolder(text, cwd))];
    return hang(markOf(kind, isFailure), isBrief ? [truncate(line, width - 2)] : wrapWords(line, width - 2));
  });
}

function fileLine(files: PaneDigest['files'], width: number): StyledLine {
  const names = files.map(({ path }) => (files.length === 1 && path.length < width / 2 ? path : basename(path)));
  const counts = changeCounts(totalChanges(files));
  return [...faint('± '), ...spread([span(names.join(', '))], counts, width - 2)];
}

function needLabel(need: Need, { state_since }: Pane): StyledLine {
  const { mark, style } = NEED_MARKS[need];
  return [span(`${mark} ${need}`, style), span(` ${formatAge(state_since)}`, STYLE.faint)];
}

function nameOf(pane: PaneDigest): StyledLine {
  return [span(paneName(pane), pane.need === 'idle' || pane.need === 'closed' ? '' : STYLE.strong)];
}

function headlineOf({ question, headline, need }: PaneDigest): StyledLine {
  return [span(question?.text ?? headline, need === 'idle' || need === 'closed' ? STYLE.faint : '')];
}

function unreadOf(pane: Pane): StyledLine {
  return pane.unread > 0 ? [span(`${formatUnread(pane)} new`, STYLE.accent)] : [];
}
