import { css } from 'lit';

export const feedStyles = css`
  :host { position: relative; display: flex; flex-direction: column; height: 480px; background: var(--surface); }
  :host([hidden]) { display: none; }
  .toolbar { flex: none; border-bottom: 1px solid var(--line); }
  .missing { flex: none; padding: 0 14px; border-bottom: 1px solid var(--line); text-align: center; }
  .filters { display: flex; gap: 6px; padding: 2px 12px; overflow-x: auto; scrollbar-width: none; }

  /* The row window does the anchoring, since Safari has none. */
  .scroller { overflow-anchor: none; }
  .top { display: grid; justify-items: center; padding: 8px 16px; text-align: center; }
  .rows { padding-bottom: 10px; }
  .latest { position: absolute; right: 12px; bottom: 12px; border-radius: 22px; box-shadow: 0 4px 16px #0003; }
`;
