import { html } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { fuzzyFilter } from '../../src/client/fuzzy.ts';
import type { Pane } from '../../src/protocol/types.ts';
import { Loader } from '../base/loader.ts';
import { ViewElement } from '../base/view.ts';
import { listStyles } from './list.styles.ts';

/** A tab that lists something of a pane's, with a fuzzy filter. */
export abstract class FilteredList<Item extends { id: string }> extends ViewElement {
  static override styles = [ViewElement.styles, listStyles];

  @property({ attribute: false }) pane!: Pane;
  @state() private query = '';
  protected items = new Loader<Item[]>(this);

  protected abstract readonly noun: string;
  protected abstract textOf(item: Item): string;
  protected abstract renderItem(item: Item): unknown;

  protected renderLead(): unknown {
    return undefined;
  }

  override render() {
    return html`<div class="scroller">
      <div class="column">${this.renderLead()}${this.items.render((items) => this.#list(items))}</div>
    </div>`;
  }

  #list(items: Item[]) {
    if (items.length === 0) return html`<p class="empty">No ${this.noun} were found for this pane.</p>`;
    const matches = fuzzyFilter(items, this.query, (item) => this.textOf(item));
    const label = `Filter ${this.noun}`;
    return html`<div class="filter">
        <input class="field" type="search" aria-label=${label} placeholder=${label}
          autocapitalize="off" spellcheck="false" @input=${this.#handleInput}>
      </div>
      <ul class="items">${repeat(
        matches,
        ({ id }) => id,
        (item) => html`<li>${this.renderItem(item)}</li>`,
      )}</ul>
      <p class="empty" ?hidden=${matches.length > 0}>No ${this.noun} match.</p>`;
  }

  #handleInput({ target }: Event): void {
    this.query = (target as HTMLInputElement).value;
  }
}
