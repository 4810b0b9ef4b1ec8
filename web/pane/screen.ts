import { html, nothing } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { formatClock } from '../../src/client/format.ts';
import { ScreenHistory } from '../../src/client/screen-history.ts';
import { plainText } from '../../src/text/text.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import { problem } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { screenStyles } from './screen.styles.ts';
import { terminalText } from './terminal-text.ts';

/** The slider's stop before the oldest snapshot. */
const SCROLLBACK = -1;
const LOAD_MORE_WITHIN_PX = 300;

/** The pane's screen in colour, with a slider back through its snapshots and on into its scrollback. */
@customElement('panelog-screen')
export class ScreenView extends ViewElement {
  static override styles = [ViewElement.styles, screenStyles];

  @property() paneId = '';
  @state() private isWrapped = true;
  #history!: ScreenHistory;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#history = new ScreenHistory(client, this.paneId);
    this.watch(this.#history);
    this.onDisconnect(() => this.#history.dispose());
  }

  override render() {
    const { screen, scrollback, snapshots } = this.#history;
    const position = this.#position;
    const label = this.#label(position);
    return html`<div class="scroller terminal ${this.isWrapped ? 'wrapped' : ''}" tabindex="0" role="region"
        aria-label="Screen" @scroll=${this.#handleScroll}>
        <div>
          <div class="top">${this.#top()}</div>
          <pre>${guard([scrollback], () => plainText(scrollback.join('\n')))}</pre>
          <pre>${guard([screen, this.isWrapped], () => terminalText(screen?.styled ?? [], this.isWrapped))}</pre>
        </div>
      </div>
      <div class="controls line">
        <button class="icon-button" aria-label="Earlier screen" @click=${() => this.#moveTo(position - 1)}>${icon('back')}</button>
        <input class="grow" type="range" aria-label="Screen history" aria-valuetext=${label} min=${SCROLLBACK}
          max=${snapshots.length} .value=${live(String(position))} @input=${this.#handleSlide}>
        <button class="icon-button" aria-label="Later screen" @click=${() => this.#moveTo(position + 1)}>${icon('forward')}</button>
        <output class="small">${label}</output>
        <button class="chip" aria-pressed=${this.isWrapped} @click=${this.#handleWrap}>Wrap</button>
      </div>`;
  }

  #top() {
    const { error, scrollbackEnd, isLoadingScrollback } = this.#history;
    const load = html`<button class="text-button" aria-disabled=${isLoadingScrollback} @click=${() => this.#moveTo(SCROLLBACK)}>
      ${icon('up')}Load scrollback
    </button>`;
    return html`${scrollbackEnd ? html`<p class="note">${scrollbackEnd.message}</p>` : load}${error ? problem(error) : nothing}`;
  }

  get #position(): number {
    const { isInScrollback, scrollbackEnd, position } = this.#history;
    return isInScrollback || scrollbackEnd ? SCROLLBACK : position;
  }

  #label(position: number): string {
    if (position === SCROLLBACK) return 'Scrollback';
    const ts = this.#history.snapshots[position]?.ts;
    return ts === undefined ? 'Now' : `${formatClock(ts)}:${String(new Date(ts).getSeconds()).padStart(2, '0')}`;
  }

  async #moveTo(position: number): Promise<void> {
    if (position > SCROLLBACK) return this.#history.moveTo(position);
    const isEntering = !this.#history.isInScrollback;
    await this.#history.loadScrollback();
    await this.updateComplete;
    const scroller = this.renderRoot.querySelector('.scroller');
    if (isEntering) scroller?.scrollBy({ top: -scroller.clientHeight / 2 });
  }

  #handleSlide({ target }: Event): void {
    void this.#moveTo((target as HTMLInputElement).valueAsNumber);
  }

  #handleScroll({ target }: Event): void {
    const { scrollHeight, scrollTop, clientHeight } = target as Element;
    const fromTop = scrollHeight - clientHeight + scrollTop;
    if (this.#history.isInScrollback && fromTop < LOAD_MORE_WITHIN_PX) void this.#history.loadScrollback();
  }

  #handleWrap(): void {
    this.isWrapped = !this.isWrapped;
  }
}
