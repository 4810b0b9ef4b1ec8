import { type SgrSpan, spansOf } from '../../text/sgr.ts';
import { takeWidth, textWidth } from '../../text/width.ts';
import type { Screen } from '../screen.ts';
import type { Markers, Trait } from './markers.ts';

const TEXT_PRESENTATION = /\ufe0e/g;
const SCROLLBAR = /(?<=[ │╮╯┘┐])[█▄▀│┃]$/;

/** A screen without what an agent draws around its text. */
export interface AgentPage {
  /** Down to the last that is not blank. */
  rows: string[];
  /** The columns left for text. */
  width: number;
  /** Empty for a row whose style is not known. */
  spansAt(row: number): SgrSpan[];
}

export function pageOf(screen: Screen, { sidebar, hasScrollbar, noise = /^/, margin = 0 }: Markers): AgentPage {
  const hasSidebar = sidebar && screen.rows.some((row) => sidebar.sign.test(row));
  const width = hasSidebar ? screen.width - sidebar.columns : screen.width;
  const rows = screen.rows.map((row) => {
    const text = tidyRow(hasSidebar ? takeWidth(row, width) : row);
    const endsInScrollbar = hasScrollbar && screen.alternate && SCROLLBAR.test(text) && textWidth(text) >= width;
    return (endsInScrollbar ? text.slice(0, -1).trimEnd() : text).replace(noise, '');
  });
  let spans: SgrSpan[][] | undefined;
  return {
    rows: rows.slice(0, rows.findLastIndex(Boolean) + 1),
    width: width - margin,
    spansAt(row) {
      spans ??= spansOf(screen.styled);
      return spans[row] ?? [];
    },
  };
}

export function tidyRow(row: string): string {
  return row.replace(TEXT_PRESENTATION, '').replaceAll('\u00a0', ' ').trimEnd();
}

export function hasTrait(spans: SgrSpan[], trait: Trait): boolean {
  if (trait === 'unknown') return spans.length === 0;
  if (trait === 'shaded') return spans.find(({ text }) => text.trim())?.style.background !== spans[0]?.style.background;
  const { text = '', style } = spans.find((span) => /\p{L}/u.test(span.text)) ?? {};
  if (trait === 'filled') return style?.background !== undefined;
  if (trait === 'labelled') return Boolean(style?.bold) && text.endsWith(' ');
  return Boolean(style?.[trait === 'struck' ? 'strike' : trait]);
}

/** The style in which a row shows some words. */
export function styleOf(spans: SgrSpan[], words: string): SgrSpan['style'] | undefined {
  let offset = spans
    .map(({ text }) => text)
    .join('')
    .indexOf(words);
  if (offset < 0) return undefined;
  for (const { text, style } of spans) {
    if (offset < text.length) return style;
    offset -= text.length;
  }
  return undefined;
}
