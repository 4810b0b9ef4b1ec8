import type { Screen } from '../../../screen/screen.ts';
import { type SgrSpan, spansOf } from '../../../text/sgr.ts';
import { repaint } from '../../tty.ts';
import type { Member, ProbedProgram } from '../foreground.ts';
import type { ProbeScreens, Recipe } from '../recipe.ts';

const PAGES_BACK = 40;
const PAGES = 120;
const MARK = 'Z';
/** Prompts at which less is not waiting for a command, or not showing the user's text. */
const BUSY = /press RETURN|Waiting for data|interrupt to abort|^HELP --/;
/** Writers that come to an end. Paging past what any other has written so far would leave less waiting for it. */
const FINITE_WRITER = /^(?:git|man|[a-z]{0,4}cat|seq|diff|sort|ls|find)$/;

export const less: Recipe = {
  reads: 'the text in less',
  suits: ({ foreground }) => pagerOf(foreground) !== undefined,
  preconditions: [
    {
      holds: ({ screen }) => !showsEverything(screen),
      otherwise: 'less already shows all of its text',
    },
    {
      holds: ({ screen }) => isAtPrompt(screen),
      otherwise: 'less is searching, following a file or showing a message',
    },
    {
      holds: ({ foreground }) => !quitsAtEnd(foreground),
      otherwise: 'less was started with -e or -E, and would quit at the end of its text',
    },
    {
      holds: ({ foreground }) => hasFiniteInput(foreground),
      otherwise: 'a program is still writing to less, which would wait for it',
    },
  ],
  expects: (screen) => screen.alternate && isAtPrompt(screen),
  steps: [
    { press: { typed: `m${MARK}` } },
    { press: (screens) => ({ typed: `${PAGES_BACK * pageHeight(screens)}k` }) },
    { press: { typed: 'k' } },
    // Unlike Space, J moves a whole page at the end too, so pages never overlap.
    { press: (screens) => ({ typed: `${pageHeight(screens)}J` }), until: isAtEnd, limit: PAGES, patience: 3 },
  ],
  wayBack: [{ press: { typed: `'${MARK}` }, until: isAtMark, mustMove: true }],
  backdrop: (found) => repaint(found),
  // Only at first does less name the file in its prompt, and leave out the tildes under a short text.
  retouch(found, now) {
    const first = found.rows.findIndex((row, y) => row !== now.rows[y]);
    return first < 0 ? '' : repaint(found, first);
  },
  readFindings({ frames: [, farBack, ...pages] }) {
    return { lines: joinPages(pages), unread: farBack && unreadPart(farBack, pages) };
  },
};

/** Less says where a text ends, but not where it starts: there, a step back does nothing. */
function unreadPart(farBack: Screen, pages: Screen[]): string | undefined {
  const [first] = pages;
  const last = pages.at(-1);
  if (!first || !last) return undefined;
  const hasEnded = isAtEnd(last) || textOf(last).length < last.height - 1;
  const parts = [
    textOf(first).join('\n') !== textOf(farBack).join('\n') && `what is over ${PAGES_BACK} pages above`,
    !hasEnded && 'its end',
    pages.some(hasChoppedLine) && 'the ends of lines that are wider than the pane',
  ];
  return parts.filter(Boolean).join(' and ') || undefined;
}

function hasChoppedLine({ styled, height }: Screen): boolean {
  const rows = spansOf(styled).slice(0, height - 1);
  return rows.some((spans) => spans.length > 1 && spans.at(-1)?.text === '>' && spans.at(-1)?.style.inverse);
}

function pagerOf({ members }: ProbedProgram): Member | undefined {
  return members.find(({ name }) => name === 'less');
}

function quitsAtEnd(foreground: ProbedProgram): boolean {
  const { args = [], lessOptions = '' } = pagerOf(foreground) ?? {};
  const options = [...lessOptions.split('$'), ...args.filter((word) => word.startsWith('-'))];
  // What is left is the one-letter flags, without long options, commands, or the values of those that take text.
  const flagsOf = (text: string) => text.replace(/(?:--|(?<!-)\+)\S*|P.*|[kopOtTD]\S*/gs, '');
  return options.some((text) => /--quit-a/i.test(text) || /e/i.test(flagsOf(text)));
}

function hasFiniteInput(foreground: ProbedProgram): boolean {
  const pager = pagerOf(foreground);
  const writers = foreground.members.filter((member) => member !== pager && !pager?.ancestors.includes(member.pid));
  return foreground.members.some(({ name }) => name === 'man') || writers.every(({ name }) => FINITE_WRITER.test(name));
}

function promptOf({ rows, cursor }: Screen): string {
  return rows[cursor.y] ?? '';
}

function isAtPrompt(screen: Screen): boolean {
  if (screen.cursor.y !== screen.height - 1 || BUSY.test(promptOf(screen))) return false;
  const spans = spansOf(screen.styled)[screen.cursor.y]?.filter(({ text }) => text.trim()) ?? [];
  // Any other prompt stands out, in whatever style the user has chosen. What is being typed does not.
  const standsOut = ({ style }: SgrSpan) =>
    Object.values(style).some((value) => value !== undefined && value !== false);
  return promptOf(screen) === ':' || (spans.length > 0 && spans.every(standsOut));
}

function isAtEnd(screen: Screen): boolean {
  return promptOf(screen).includes('(END)');
}

function showsEverything(screen: Screen): boolean {
  return isAtEnd(screen) && screen.cursor.y < screen.height - 1;
}

function isAtMark(screen: Screen, { frames: [marked] }: ProbeScreens): boolean {
  return !marked || textOf(screen).join('\n') === textOf(marked).join('\n');
}

function pageHeight({ found }: ProbeScreens): number {
  return found.screen.height - 1;
}

/** A page without its prompt, or the tildes that stand for rows past the end. */
function textOf({ rows, height }: Screen): string[] {
  const page = rows.slice(0, height - 1);
  const end = page.findLastIndex((row) => row !== '~');
  return page.slice(0, end + 1);
}

/** Less keeps its last row in sight, so a move from the very end shows that row again. */
function joinPages(screens: Screen[]): string[] {
  const pages = screens.map(textOf);
  const isLeftOver = (page: string[], index: number) => page.length === 1 && page[0] === pages[index - 1]?.at(-1);
  return pages.filter((page, index) => !isLeftOver(page, index)).flat();
}
