import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { diffLineKind, hasOutput, isMessage } from '../../src/client/describe.ts';
import { formatClock } from '../../src/client/format.ts';
import { findMatch, type Sought } from '../../src/client/target.ts';
import type { EventWithBody } from '../../src/protocol/types.ts';
import { plainText } from '../../src/text/text.ts';
import '../base/copy-button.ts';
import { markdown } from './markdown.ts';
import { markRange } from './marked-text.ts';

/** Longer text is shown as it is: the cost of parsing Markdown and of colouring lines must not freeze a phone. */
const MAX_FORMATTED_LENGTH = 100_000;

export interface BodyOptions {
  /** The address that opens the event. */
  link?: string;
  sought?: Sought;
}

export function eventBody(event: EventWithBody, { link, sought }: BodyOptions = {}) {
  const { kind, body, text, full_text = text } = event;
  const copy = (label: string, copied: string) => html`<panelog-copy .label=${label} .text=${copied}></panelog-copy>`;
  return html`${body ? guard([body, sought], () => formatBody(event, plainText(body), sought)) : nothing}
    <p class="small origin">${describeOrigin(event)}</p>
    <div class="copies">
      ${copy('Copy', body || full_text)}
      ${kind === 'command' && body ? copy('Copy command', full_text) : nothing}
      ${link ? copy('Copy link', link) : nothing}
    </div>`;
}

/** An output scrolls in a block of its own. */
export function scrollBlockTo(mark: Element): void {
  const block = mark.closest('.block');
  if (!block) return;
  block.scrollTop += mark.getBoundingClientRect().top - block.getBoundingClientRect().top - block.clientHeight / 3;
}

export function formatBody(event: EventWithBody, body: string, sought?: Sought) {
  const format = body.length > MAX_FORMATTED_LENGTH ? 'text' : event.body_format;
  if (format === 'markdown') return markdown(body, sought?.match);
  const range = sought && findMatch(body, sought);
  if (isMessage(event)) return html`<p class="verbatim">${markRange(body, range)}</p>`;
  const content = format === 'diff' ? colourDiff(body, range) : markRange(body, range);
  return html`<pre class="block ${format}" tabindex="0">${content}</pre>`;
}

function colourDiff(diff: string, [start, end] = [0, 0]) {
  let offset = 0;
  return diff.split('\n').map((line) => {
    const text = markRange(line, [start - offset, end - offset]);
    offset += line.length + 1;
    return html`<span class=${diffLineKind(line)}>${text}\n</span>`;
  });
}

function describeOrigin(event: EventWithBody): string {
  const { ts, source, historical, body } = event;
  const isOutputMissing = !body && hasOutput(event);
  const parts = [
    isOutputMissing && 'No output is kept',
    ts === null ? 'Time unknown' : formatClock(ts),
    `${historical ? 'Reconstructed from' : 'From'} the ${source}`,
  ];
  return parts.filter(Boolean).join(' · ');
}
