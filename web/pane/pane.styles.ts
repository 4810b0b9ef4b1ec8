import { css } from 'lit';

export const paneStyles = css`
  :host { display: flex; flex-direction: column; min-width: 0; background: var(--surface); }
  h2 { gap: 7px; font-size: 16px; line-height: 1.3; }
  nav { display: flex; flex: none; padding: 0 4px; overflow-x: auto; box-shadow: inset 0 -1px var(--line); scrollbar-width: none; }
  nav a { flex: auto; padding: 0 12px; color: var(--muted); font-size: 14px; font-weight: 550; line-height: 44px; text-align: center; }
  nav a[aria-current] { color: var(--text); box-shadow: inset 0 -2px var(--accent); }
  .tab { flex: 1; height: auto; min-height: 0; overflow: hidden; }
  footer { flex: none; max-height: 62%; padding-bottom: env(safe-area-inset-bottom); overflow-y: auto; border-top: 1px solid var(--line); }
  footer .column { padding: 0 12px; }
  .asking { border-top-color: var(--amber); box-shadow: inset 0 1px var(--amber); }
  /* A question may take the feed's room, so that all of its options are in sight. */
  footer.asking:not([hidden]) { display: flex; flex: 0 1 auto; flex-direction: column; min-height: 0; max-height: none; }
  .asking .column { display: flex; flex-direction: column; min-height: 0; }
  .asking panelog-question { min-height: 0; padding-top: 10px; overflow-y: auto; }

  @media (min-width: 900px) {
    header.bar { padding-left: 20px; }
    .back, panelog-liveness { display: none; }
    nav { padding: 0 8px; }
    nav a { flex: none; }
  }

  /* A phone on its side, or with its keyboard up, has no room to spare. */
  @media (max-height: 480px) {
    header.bar { min-height: 44px; }
    header .small, nav:has(~ footer:focus-within) { display: none; }
  }
  @media (max-height: 480px) and (min-width: 600px) {
    :host { display: grid; grid-template: auto auto minmax(0, 1fr) auto / minmax(0, 1fr) auto; }
    header { grid-column: 1 / -1; }
    .tab { grid-area: 3 / 1; }
    footer { grid-area: 4 / 1; max-height: none; }
    footer.asking { grid-area: 2 / 2 / 5; width: min(372px, 50vw); border-left: 1px solid var(--line); }
  }
`;
