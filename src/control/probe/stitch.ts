/** Joins the pages of a program that was scrolled upwards by an unknown number of rows each time. */

/** A sticky heading covers the first row that scrolls, and a "jump to bottom" badge one of the last two. */
const COVERED = { top: 1, bottom: 2 };
const MIN_OVERLAP = 2;
const MIN_AGREEMENT = 0.6;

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
  const candidates = pages.slice(1).map((page, index) => bestShifts(pages[index]?.rows ?? [], page.rows, band));
  const pace = usualPace(candidates, pages);
  const seam = band.top;

  const strips: Strip[] = [{ page: 0, from: seam, to: Number.POSITIVE_INFINITY }];
  for (const [index, shifts] of candidates.entries()) {
    // Where rows repeat, several shifts fit, and the wheel's pace elsewhere decides.
    const expected = pace * (pages[index + 1]?.notches ?? 0);
    const [shift] = shifts.toSorted((left, right) => Math.abs(left - expected) - Math.abs(right - expected));
    if (shift === undefined) break;
    strips.push({ page: index + 1, from: seam, to: seam + shift });
  }
  return [{ page: strips.length - 1, from: 0, to: seam }, ...strips.reverse()];
}

/** How many notches move the text by about half a page, judging by what one notch did. */
export function notchesPerHalfPage(before: string[], after: string[]): number {
  const band = scrollingBand([{ rows: before }, { rows: after }]);
  const shifts = bestShifts(before, after, band).filter((shift) => shift > 0);
  if (shifts.length !== 1) return 1;
  return Math.max(1, Math.floor((band.bottom - band.top) / 2 / (shifts[0] ?? 1)));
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

/** The median of rows per notch, among the moves that left no doubt. */
function usualPace(candidates: number[][], pages: Page[]): number {
  const paces = candidates
    .flatMap(([shift, other], index) =>
      shift && other === undefined ? [shift / (pages[index + 1]?.notches ?? 1)] : [],
    )
    .sort((left, right) => left - right);
  return paces[Math.floor(paces.length / 2)] ?? 1;
}
