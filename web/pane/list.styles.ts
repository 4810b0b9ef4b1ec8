import { css } from 'lit';

/** For a view that is a field above a list. */
export const listStyles = css`
  :host { display: flex; flex-direction: column; }
  .scroller .column { padding: 0 14px calc(16px + env(safe-area-inset-bottom)); }
  .filter { padding: 12px 0 4px; }
  .items > li + li { border-top: 1px solid var(--line); }
  .item { width: 100%; min-height: 56px; padding: 8px 0; }
  .item .grow > * { display: block; }
  .item .grow > .clamp { display: -webkit-box; }
`;
