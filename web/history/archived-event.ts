import { css, html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import {
  type Archived,
  archivedComparison,
  archivedEvent,
  describeComparison,
  paneOf,
} from '../../src/client/archived.ts';
import { describeOutcome, hasOutput, wholeText } from '../../src/client/describe.ts';
import { formatDateTime } from '../../src/client/format.ts';
import type { DiffResponse, HistoryEventWithBody } from '../../src/protocol/history.ts';
import { plainText } from '../../src/text/text.ts';
import { type ArchivedRoute, archivedLink, eventLink } from '../app/route.ts';
import { client, DAEMON_URL } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import '../base/liveness.ts';
import { problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { eventBody, formatBody, scrollBlockTo } from '../feed/event-body.ts';
import { markEvery } from '../feed/marked-text.ts';
import { rowStyles } from '../feed/rows.styles.ts';
import { listStyles } from '../pane/list.styles.ts';

const LOADING = html`<p class="note" role="status">Loading…</p>`;

/** One event of the archive by its ref, whatever has become of its pane. */
@customElement('panelog-archived-event')
export class ArchivedEventElement extends ViewElement {
  static override styles = [
    ViewElement.styles,
    listStyles,
    rowStyles,
    css`
      :host { background: var(--surface); }
      h2 { font-size: 16px; }
      h2::first-letter { text-transform: uppercase; }
      .title { max-height: 30vh; overflow-y: auto; font-weight: 600; }
      .views { display: flex; flex-wrap: wrap; gap: 0 6px; }
      .views a { margin-left: auto; }
    `,
  ];

  @property({ attribute: false }) route!: ArchivedRoute;
  /** Where the arrow leads. */
  @property({ attribute: false }) back = '';
  @state() private comparison: Archived<DiffResponse> | undefined;
  #event!: Archived<HistoryEventWithBody>;
  #hasShownMatch = false;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#event = archivedEvent(client, this.route.ref);
    this.watch(this.#event);
    this.watch(client);
    this.onDisconnect(() => {
      this.#event.dispose();
      this.comparison?.dispose();
    });
  }

  override firstUpdated(): void {
    this.renderRoot.querySelector('header')?.focus();
  }

  override updated(): void {
    const mark = this.#hasShownMatch ? null : this.renderRoot.querySelector('.body mark');
    if (!mark) return;
    this.#hasShownMatch = true;
    scrollBlockTo(mark);
    mark.scrollIntoView({ block: mark.closest('.block') ? 'nearest' : 'center' });
  }

  override render() {
    const { value: event, error } = this.#event;
    const when = event && (event.ts === null ? 'Time unknown' : formatDateTime(event.ts));
    return html`<header class="bar column" tabindex="-1">
        <a class="icon-button" href=${this.back} aria-label="Back">${icon('back')}</a>
        <div class="grow">
          <h2>${event?.kind ?? 'History'}</h2>
          <p class="small ellipsis">${when}</p>
        </div>
        <panelog-liveness></panelog-liveness>
      </header>
      <div class="scroller"><div class="column">${event ? this.#content(event) : error ? problem(error) : LOADING}</div></div>`;
  }

  #content(event: HistoryEventWithBody) {
    const { ref, id, pane_id, text, cwd = '', session, window_index, window_name, failed } = event;
    const { sought } = this.route;
    const outcome = describeOutcome(event);
    const place = [cwd, `${session}:${window_index} ${window_name}`].filter(Boolean).join(' · ');
    const body = hasOutput(event) ? event.body : wholeText(event);
    const link = DAEMON_URL + archivedLink(ref);
    return html`${hasOutput(event) ? html`<pre class="title" tabindex="0">${markEvery(plainText(text), sought?.match)}</pre>` : nothing}
      <p class="note">${outcome ? html`<span class=${failed ? 'problem' : ''}>${outcome}</span> · ` : nothing}${plainText(place)}</p>
      <div class="views">
        ${hasOutput(event) ? this.#switch(event) : nothing}
        ${paneOf(event, client.panes) ? html`<a class="text-button" href=${eventLink(pane_id, id, sought)}>Show in feed</a>` : nothing}
      </div>
      <div class="body">${this.comparison ? changes(event, this.comparison) : eventBody({ ...event, body }, { link, sought })}</div>`;
  }

  #switch(event: HistoryEventWithBody) {
    const toggle = () => {
      this.comparison?.dispose();
      this.comparison = this.comparison ? undefined : archivedComparison(client, event);
      this.comparison?.subscribe(() => this.requestUpdate());
      this.#hasShownMatch = false;
    };
    return html`<button class="chip" aria-pressed=${this.comparison !== undefined} @click=${toggle}>Compare with previous run</button>`;
  }
}

function changes(event: HistoryEventWithBody, { value, error }: Archived<DiffResponse>) {
  if (!value) return error ? problem(error) : LOADING;
  const { diff, against } = value;
  return html`<p class="note" role="status">${describeComparison(value)}</p>
    ${diff ? guard([diff], () => formatBody({ ...event, body_format: 'diff' }, plainText(diff))) : nothing}
    <div class="copies">
      ${diff ? html`<panelog-copy .text=${diff}></panelog-copy>` : nothing}
      <a class="text-button" href=${archivedLink(against.ref)}>Open the previous run</a>
    </div>`;
}
