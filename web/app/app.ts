import { html, nothing } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { LIVENESS_LABELS } from '../../src/client/describe.ts';
import { hasStatus } from '../../src/client/http.ts';
import { Overview } from '../../src/client/overview.ts';
import { paneLabel } from '../../src/protocol/pane-names.ts';
import { messageOf } from '../../src/protocol/refusal.ts';
import { client, holdConnection } from '../base/connection.ts';
import { theme } from '../base/theme.styles.ts';
import { ViewElement } from '../base/view.ts';
import '../history/archived-event.ts';
import '../history/history.ts';
import '../overview/overview.ts';
import '../pane/pane.ts';
import '../search/search.ts';
import { appStyles } from './app.styles.ts';
import { tokenIn } from './pairing.ts';
import { closeNotificationOf } from './push.ts';
import { historyLink, OVERVIEW_LINK, parseRoute, searchLink } from './route.ts';

/** The whole page: pairing, routing, and the overview beside or beneath whatever else is open. */
@customElement('panelog-app')
export class App extends ViewElement {
  static override styles = [ViewElement.styles, theme, appStyles];

  @state() private route = parseRoute(location.hash);
  /** The address before this one, or before the archived events that led to it. */
  @state() private cameFrom = '';
  @state() private pairingError = '';
  #overview = new Overview(client);

  override connectedCallback(): void {
    super.connectedCallback();
    this.watch(this.#overview);
    this.onDisconnect(client.onForget((paneId) => void closeNotificationOf(paneId).catch(() => {})));
    this.listen(window, 'hashchange', ({ oldURL }: HashChangeEvent) => {
      if (this.route.view !== 'archived') this.cameFrom = oldURL.replace(/^[^#]*/, '');
      void this.#followLocation();
    });
    this.listen(window, 'keydown', (event: KeyboardEvent) => this.#handleKeydown(event));
    void this.#followLocation().then(() => this.onDisconnect(holdConnection()));
  }

  override willUpdate(): void {
    // An old link does no harm in a browser that is already paired.
    if (client.liveness === 'live') this.pairingError = '';
  }

  override updated(): void {
    const waiting = [...client.panes.values()].filter(({ activity, closed }) => activity === 'waiting' && !closed);
    const pane = this.route.view === 'pane' ? client.panes.get(this.route.paneId) : undefined;
    document.title = `${waiting.length > 0 ? `(${waiting.length}) ` : ''}${pane ? `${paneLabel(pane)} · ` : ''}panelog`;
  }

  override render() {
    const { liveness } = client;
    if (liveness === 'unpaired' || this.pairingError) {
      const pair = ({ detail }: CustomEvent<string>) => this.#pair(detail);
      return html`<panelog-pairing .error=${this.pairingError} @panelog-pair=${pair}></panelog-pairing>`;
    }
    const isStale = liveness === 'stale' || liveness === 'offline';
    const hasDetail = this.route.view !== 'overview';
    return html`${isStale ? html`<p class="stale" role="alert">${LIVENESS_LABELS[liveness]}</p>` : nothing}
      <main class=${hasDetail ? 'detail' : ''}>
        <panelog-overview .overview=${this.#overview} ?compact=${hasDetail}
          .selected=${this.route.view === 'pane' ? this.route.paneId : ''}></panelog-overview>
        ${this.#history()}${this.#detail()}
      </main>`;
  }

  /** It stays under an event that was opened from it, so that Back finds it where it was. */
  #history() {
    const isCovered = this.route.view === 'archived';
    const route = isCovered ? parseRoute(this.cameFrom) : this.route;
    if (route.view !== 'history') return nothing;
    return html`<panelog-history class=${isCovered ? 'covered' : ''} .route=${route}></panelog-history>`;
  }

  #detail() {
    const { route } = this;
    if (route.view === 'overview' || route.view === 'history') return nothing;
    if (route.view === 'archived') {
      const back = ['history', 'search'].includes(parseRoute(this.cameFrom).view) ? this.cameFrom : historyLink();
      return keyed(route, html`<panelog-archived-event .route=${route} .back=${back}></panelog-archived-event>`);
    }
    if (route.view === 'search') return html`<panelog-search .route=${route}></panelog-search>`;
    const pane = html`<panelog-pane .route=${route} .hasSummarizer=${this.#overview.hasSummarizer}></panelog-pane>`;
    return keyed(route.paneId, pane);
  }

  async #followLocation(): Promise<void> {
    const token = tokenIn(location.hash);
    // The token must stay out of the history, of bookmarks and of the home screen.
    if (token) history.replaceState(null, '', OVERVIEW_LINK);
    this.route = parseRoute(location.hash);
    if (token) await this.#pair(token);
  }

  async #pair(token: string): Promise<void> {
    try {
      await client.api.pair(token);
      this.pairingError = '';
      if (client.liveness === 'unpaired') client.start();
    } catch (error) {
      this.pairingError = hasStatus(error, 401) ? 'That link is wrong or out of date.' : messageOf(error);
    }
  }

  #handleKeydown(event: KeyboardEvent): void {
    const [target] = event.composedPath();
    const isTyping = target instanceof Element && target.matches('textarea, select, input:not([type=range])');
    if (isTyping || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Escape') location.hash = OVERVIEW_LINK;
    if (event.key !== '/') return;
    event.preventDefault();
    if (this.route.view !== 'search' && this.route.view !== 'history') location.hash = searchLink();
    this.renderRoot.querySelector<HTMLElement>('panelog-search, panelog-history')?.focus();
  }
}
