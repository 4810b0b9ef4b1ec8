import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { diffLineKind, hasOutput, isMessage } from '../../src/client/describe.ts';
import { formatClock } from '../../src/client/format.ts';
import type { EventWithBody } from '../../src/protocol/types.ts';
import { plainText } from '../../src/text/text.ts';
import '../base/copy-button.ts';
import { markdown } from './markdown.ts';

/** Longer text is shown as it is: the cost of parsing Markdown and of colouring lines must not freeze a phone. */
const MAX_FORMATTED_LENGTH = 100_000;

export function eventBody(event: EventWithBody) {
  const { body, text } = event;
  return html`${body ? guard([body], () => formatBody(event, plainText(body))) : nothing}
    <div class="line">
      <span class="small grow">${describeOrigin(event)}</span>
      <panelog-copy .text=${body || text}></panelog-copy>
    </div>`;
}

function formatBody(event: EventWithBody, body: string) {
  const format = body.length > MAX_FORMATTED_LENGTH ? 'text' : event.body_format;
  if (format === 'markdown') return markdown(body);
  if (isMessage(event)) return html`<p class="verbatim">${body}</p>`;
  return html`<pre class="block ${format}" tabindex="0">${format === 'diff' ? colourDiff(body) : body}</pre>`;
}

function colourDiff(diff: string) {
  return diff.split('\n').map((line) => html`<span class=${diffLineKind(line)}>${line}\n</span>`);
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
