/** Joins the pages of a program that was scrolled upwards by an unknown number of rows each time. */

/** A sticky heading covers the first row that scrolls, and a "jump to bottom" badge one of the last two. */
const COVERED = { top: 1, bottom: 2 };
const MIN_OVERLAP = 2;
const MIN_AGREEMENT = 0.6;
/** How much of a page one move should cover. */
const SHARE = { least: 0.3, aim: 0.45, most: 0.6 };

export interface Page {
  rows: string[];
  /** How far the wheel was turned to reach it from the page before. */
  notches: number;
}

/** Rows `from` up to `to` of one page. */
export interface Strip {
  page: number;
  from: number;
  to: number;
}

/** The distances by which a turn of the wheel may have moved the rows. */
interface Move {
  notches: number;
  shifts: number[];
}

interface Band {
  top: number;
  bottom: number;
}

/**
 * The strips that make up the whole, top to bottom: the last page's header, everything between once, and the first
 * page's footer. It stops at a page that shares nothing with the one before.
 */
export function stitch(pages: Page[]): Strip[] {
  const band = scrollingBand(pages);
  const moves = pages
    .slice(1)
    .map(({ rows, notches }, index) => ({ notches, shifts: bestShifts(pages[index]?.rows ?? [], rows, band) }));
  const seam = band.top;

  const strips: Strip[] = [{ page: 0, from: seam, to: Number.POSITIVE_INFINITY }];
  for (const [index, { notches, shifts }] of moves.entries()) {
    // Where rows repeat, several shifts fit, and the wheel's pace elsewhere decides.
    const expected = usualShift(moves, notches);
    const [shift] = shifts.toSorted((left, right) => Math.abs(left - expected) - Math.abs(right - expected));
    if (shift === undefined) break;
    strips.push({ page: index + 1, from: seam, to: seam + shift });
  }
  return [{ page: strips.length - 1, from: 0, to: seam }, ...strips.reverse()];
}

/**
 * How far to turn the wheel next, so that pages overlap by about half. It doubles at most, because some programs
 * speed up as the wheel does.
 */
export function nextNotches(before: string[], { rows, notches }: Page): number {
  const band = scrollingBand([{ rows: before }, { rows }]);
  const [shift, other] = bestShifts(before, rows, band);
  if (!shift || other !== undefined) return notches;
  const share = shift / (band.bottom - band.top);
  if (share >= SHARE.least && share <= SHARE.most) return notches;
  return Math.max(1, Math.min(2 * notches, Math.floor((notches * SHARE.aim) / share)));
}

/** The rows that move and that nothing is drawn over. */
function scrollingBand(pages: Pick<Page, 'rows'>[]): Band {
  const moves = (pages[0]?.rows ?? []).map((row, y) => pages.some(({ rows }) => (rows[y] ?? '') !== row));
  const top = moves.indexOf(true);
  if (top < 0) return { top: 0, bottom: 0 };
  const bottom = moves.lastIndexOf(true) + 1;
  const isRoomy = bottom - top > COVERED.top + COVERED.bottom + 2 * MIN_OVERLAP;
  return isRoomy ? { top: top + COVERED.top, bottom: bottom - COVERED.bottom } : { top, bottom };
}

/** Every distance by which the rows may have moved down. */
function bestShifts(before: string[], after: string[], { top, bottom }: Band): number[] {
  const agreements = Array.from({ length: Math.max(0, bottom - top - MIN_OVERLAP + 1) }, (_, shift) => {
    const overlap = before.slice(top, bottom - shift).map((row, y) => [row, after[top + shift + y] ?? '']);
    const written = overlap.filter(([was, is]) => was || is);
    return written.length === 0 ? MIN_AGREEMENT : written.filter(([was, is]) => was === is).length / written.length;
  });
  const best = Math.max(MIN_AGREEMENT, ...agreements);
  return agreements.flatMap((agreement, shift) => (agreement === best ? [shift] : []));
}

/** What as many notches did where there was no doubt or, failing that, in proportion to what others did. */
function usualShift(moves: Move[], notches: number): number {
  const certain = moves.filter(({ shifts }) => shifts.length === 1 && shifts[0] !== 0);
  const alike = certain.filter((move) => move.notches === notches);
  const paces = (alike.length > 0 ? alike : certain)
    .map((move) => (move.shifts[0] ?? 0) / move.notches)
    .sort((left, right) => left - right);
  return notches * (paces[Math.floor(paces.length / 2)] ?? 1);
}
