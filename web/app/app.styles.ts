import { css } from 'lit';

export const appStyles = css`
  :host {
    position: fixed;
    inset: var(--covered-top, 0) 0 var(--covered-bottom, 0);
    display: flex;
    flex-direction: column;
    padding: env(safe-area-inset-top) env(safe-area-inset-right) 0 env(safe-area-inset-left);
    background: var(--page);
  }
  .stale { padding: 6px 16px; background: var(--amber); color: var(--surface); font-size: 13px; font-weight: 600; text-align: center; }
  main { display: grid; flex: 1; grid-template: minmax(0, 1fr) / minmax(0, 1fr); min-height: 0; }
  main > * { grid-area: 1 / 1; }

  /* Covered and not removed, so that Back finds the list where it was. */
  .detail panelog-overview, .covered { visibility: hidden; }

  @media (min-width: 900px) {
    main.detail { grid-template-columns: 360px minmax(0, 1fr); }
    .detail panelog-overview { border-right: 1px solid var(--line); visibility: visible; }
    .detail > :not(panelog-overview) { grid-column: 2; }
  }
`;
