import { formatClock } from '../../client/format.ts';
import type { EventWithBody } from '../../log/types.ts';
import { span } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import { dotted, faint, strong } from '../widgets/chrome.ts';
import { type BodyFormat, type Document, layOut } from './body.ts';
import { markOf, outcomeOf } from './event.ts';

export async function eventDocument(event: EventWithBody): Promise<Document> {
  const { kind, ts, historical, source, body, meta } = event;
  const hasOutput = kind === 'command' || kind === 'tool';
  const options = meta?.options?.map((option, index) => `\n${index + 1}. ${option}`).join('') ?? '';
  const text = body ?? (hasOutput ? (meta?.preview ?? '') : event.text + options);
  const layout = await layOut(text, formatOf(event));
  const caption = (width: number) => {
    const heading = hasOutput ? paragraph(event.text, width, STYLE.strong) : [];
    const note = hasOutput ? outputNote(event) : '';
    // The title bar has room for a short command only.
    const isCut = heading.length > 1 || event.text.length > width / 2;
    return [...(hasOutput && isCut ? [...heading, []] : []), ...(note ? [faint(note)] : [])];
  };
  return {
    title: [...markOf(kind), ...strong(hasOutput ? event.text : `${kind.charAt(0).toUpperCase()}${kind.slice(1)}`)],
    outcome: outcomeOf(event),
    origin: dotted(
      faint(ts === null ? '' : formatClock(ts)),
      faint(historical ? `reconstructed from the ${source}` : ''),
      event.file ? [span(event.file.path)] : [],
    ),
    text,
    layout: (width) => [...caption(width), ...layout(width)],
  };
}

function formatOf({ kind, body, body_format }: EventWithBody): BodyFormat {
  if (body !== undefined && body_format && body_format !== 'text') return body_format;
  return kind === 'prompt' || kind === 'reply' || kind === 'notice' || kind === 'gap' ? 'prose' : 'text';
}

function outputNote({ body, meta }: EventWithBody): string {
  if (body) return '';
  if (meta?.preview) return 'Only the last lines of the output are left.';
  return body === undefined && meta?.lines ? 'The output is no longer to be had.' : 'No output.';
}
