import { hasOutput, isMessage, wholeText } from '../../client/describe.ts';
import { formatClock } from '../../client/format.ts';
import type { EventWithBody } from '../../protocol/types.ts';
import { textWidth } from '../../text/width.ts';
import type { StyledLine } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { dotted, faint, strong } from '../widgets/chrome.ts';
import { type BodyFormat, type Document, layOut } from './body.ts';
import { markOf, outcomeOf } from './event.ts';

// The title bar shares its row with the outcome.
const OUTCOME_WIDTH = 26;

export async function eventDocument(event: EventWithBody): Promise<Document> {
  const { kind, ts, historical, source } = event;
  const text = fullText(event);
  const layout = await layOut(text, formatOf(event));
  return {
    title: [...markOf(kind), ...strong(hasOutput(event) ? event.text : kind.charAt(0).toUpperCase() + kind.slice(1))],
    outcome: outcomeOf(event),
    origin: dotted(
      faint(ts === null ? '' : formatClock(ts)),
      faint(historical ? `reconstructed from the ${source}` : ''),
    ),
    text,
    layout: (width) => [...(hasOutput(event) ? caption(event, width) : []), ...layout(width)],
  };
}

function fullText(event: EventWithBody): string {
  return hasOutput(event) ? (event.body ?? event.meta?.preview ?? '') : wholeText(event);
}

/** The command, if the title bar cannot show all of it, and what is missing from its output. */
function caption(event: EventWithBody, width: number): StyledLine[] {
  const text = event.full_text ?? event.text;
  const isCut = text.includes('\n') || textWidth(text) > width - OUTCOME_WIDTH;
  const note = outputNote(event);
  return [...(isCut ? [...paragraph(text, width, STYLE.strong), []] : []), ...(note ? [faint(note)] : [])];
}

function formatOf(event: EventWithBody): BodyFormat {
  const { kind, body, body_format } = event;
  if (body !== undefined && body_format && body_format !== 'text') return body_format;
  return isMessage(event) || kind === 'notice' || kind === 'gap' ? 'prose' : 'text';
}

function outputNote({ body, meta }: EventWithBody): string {
  if (body) return '';
  if (meta?.preview) return 'Only the last lines of the output are left.';
  return body === undefined && meta?.lines ? 'The output is no longer to be had.' : 'No output.';
}
