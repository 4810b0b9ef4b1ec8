import { html, nothing } from 'lit';

export function lineCounts({ added, removed }: { added?: number; removed?: number }) {
  return html`${added ? html`<span class="added">+${added}</span>` : nothing}
  ${removed ? html`<span class="removed">−${removed}</span>` : nothing}`;
}
