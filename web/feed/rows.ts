import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { describeOutcome, isMessage } from '../../src/client/describe.ts';
import { formatClock } from '../../src/client/format.ts';
import type { OpenedEvent } from '../../src/client/opened-event.ts';
import { describeFold, type Row } from '../../src/client/rows.ts';
import { hasFailed } from '../../src/log/need.ts';
import type { LogEvent } from '../../src/protocol/types.ts';
import { oneLine, plural } from '../../src/text/text.ts';
import { icon } from '../base/icons.ts';
import { lineCounts } from '../base/line-counts.ts';
import { problem } from '../base/loader.ts';
import { type BodyOptions, eventBody } from './event-body.ts';
import { markdown } from './markdown.ts';
import { markEvery } from './marked-text.ts';

type RowOf<Type> = Row & { type: Type };

/** `opened` is there while the event is open. */
export function eventRow(
  row: RowOf<'event'>,
  opened: OpenedEvent | undefined,
  toggle: () => void,
  options: BodyOptions,
) {
  const { event, key, isInFold } = row;
  const isReplaced = isMessage(event) && opened?.value?.body;
  const details = opened && detailsOf(opened, options);
  const match = options.sought?.match;
  const classes = [event.kind, hasFailed(event) && 'failed', event.historical && 'historical', isInFold && 'nested'];
  return html`<li class="row event ${classes.filter(Boolean).join(' ')}" data-key=${key} @click=${onRowClick(toggle)}>
    <span class="mark" role="img" aria-label=${event.kind}>${icon(event.file?.added === undefined ? event.kind : 'edit')}</span>
    <div class="content">
      ${toggleButton(oneLine(event.text, 60), opened !== undefined, timeOf(event))}
      ${isReplaced ? details : guard([event, opened, opened?.value, match], () => gist(event, opened, match))}
    </div>
    ${details && !isReplaced ? html`<div class="details">${details}</div>` : nothing}
  </li>`;
}

export function foldRow({ key, events, isOpen }: RowOf<'fold'>, toggle: () => void) {
  const { title, files, failures, ...counts } = describeFold(events);
  const last = events.at(-1);
  return html`<li class="row fold" data-key=${key} @click=${onRowClick(toggle)}>
    <span class="mark">${icon('fold')}</span>
    <div class="content">
      ${toggleButton(title, isOpen, last && timeOf(last))}
      <p>${title}${failures > 0 ? html` · <span class="problem">${failures} failed</span>` : nothing}</p>
      <p class="facts small">
        <span class="ellipsis">${files.length > 0 ? `Edited ${files.join(', ')}` : last?.text}</span>
        ${lineCounts(counts)}
      </p>
    </div>
  </li>`;
}

export function dividerRow({ key, ts }: RowOf<'divider'>, extra: unknown) {
  return html`<li class="divider" data-key=${key}>
    <p class="rule">${ts === null ? 'New since you last looked' : `New since ${formatClock(ts)}`}</p>
    ${extra}
  </li>`;
}

function detailsOf({ value, error }: OpenedEvent, options: BodyOptions) {
  if (value) return eventBody(value, options);
  return error ? problem(error) : html`<p class="note" role="status">Loading…</p>`;
}

function gist(event: LogEvent, opened: OpenedEvent | undefined, match: string | undefined) {
  const { kind, file, meta = {} } = event;
  const text = opened?.value?.full_text ?? event.text;
  const outcome = describeOutcome(event);
  const preview = !opened && kind === 'command' ? meta.preview : undefined;
  const hasMore = preview !== undefined && (meta.lines ?? 0) > preview.split('\n').length;
  return html`${kind === 'reply' ? markdown(text) : html`<p class="text verbatim">${markEvery(text, match)}</p>`}
    ${preview ? html`<pre class="preview">${preview}</pre>` : nothing}
    ${meta.options?.length ? html`<p class="small clamp">${meta.options.join(' · ')}</p>` : nothing}
    <p class="facts small">
      ${outcome ? html`<span class="outcome" ?data-running=${meta.running}>${outcome}</span>` : nothing}
      ${hasMore ? html`<span>${plural(meta.lines ?? 0, 'line')}</span>` : nothing}
      ${file ? lineCounts(file) : nothing}
    </p>`;
}

function timeOf({ ts, historical }: LogEvent) {
  if (ts === null) return historical ? 'earlier' : '';
  return html`<time>${formatClock(ts)}</time>`;
}

/** The row handles the click; this is the way in for a keyboard or a screen reader. */
function toggleButton(name: string, isOpen: boolean, time: unknown) {
  return html`<button class="toggle" aria-expanded=${isOpen}>
    ${time}<span class="unseen">Details of ${name}</span>${icon('expand')}
  </button>`;
}

/** A click anywhere toggles a row, unless it was meant for a link, the details or a selection. */
function onRowClick(toggle: () => void) {
  return ({ target }: MouseEvent) => {
    const clicked = target as Element;
    const isForOther = clicked.closest('a, panelog-copy, .details') || document.getSelection()?.type === 'Range';
    if (clicked.closest('.toggle') || !isForOther) toggle();
  };
}
