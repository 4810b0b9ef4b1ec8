import { css } from 'lit';

export const historyStyles = css`
  :host { background: var(--surface); }
  form .field { background: var(--sunken); }
  .filters { display: flex; flex: none; gap: 5px; padding: 0 12px; }
  .filters .chip { padding: 0 10px; }
  label.chip { position: relative; flex: 0 1 auto; line-height: 30px; }
  label.chip span { display: block; }
  label.chip[data-set] { background-color: var(--text); color: var(--surface); }
  label.chip:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: -7px; }
  /* The browser's own picker, unseen over the chip. */
  label.chip :is(select, input) { position: absolute; inset: -7px 0; width: 100%; height: 44px; border: 0; opacity: 0; font-size: 16px; cursor: pointer; }

  /* The list keeps its place by itself, since Safari would not. */
  .scroller { overflow-anchor: none; border-top: 1px solid var(--line); }
  .more { display: flex; width: 100%; }
  h3 { padding: 12px 0 2px; color: var(--accent); font-size: 12px; font-weight: 650; }
  .item { display: flex; gap: 8px; }
  .item > svg { margin-top: 1px; color: var(--muted); }
  .item .grow > .line { display: flex; }
  .item .line > :not(.grow) { flex: none; }
  .item.failed > svg, .item.failed .outcome { color: var(--red); }
  .item[data-kind='gap'] .text { color: var(--muted); font-size: 13px; }
  .item .mono { font-weight: 600; }
  .item pre { margin: 2px 0; color: var(--muted); font-size: 12px; }
  .item pre mark { color: var(--text); }
  @media (min-width: 900px) {
    header.bar { padding: 0 14px; }
    header a, panelog-liveness { display: none; }
  }
`;
