import { css } from 'lit';

export const overviewStyles = css`
  :host { display: flex; flex-direction: column; container-type: inline-size; }
  .page { width: 100%; max-width: 1320px; margin-inline: auto; }
  h1 { font-size: 19px; letter-spacing: -0.02em; }
  h1 a.line { display: inline-flex; min-height: 44px; padding: 0 10px; vertical-align: top; }
  h2 { padding: 12px 4px 8px; color: var(--tone); font-size: 13px; font-weight: 650; }
  h3 { flex: 0 1 auto; max-width: 60%; font-size: 15px; font-weight: 650; }
  .groups { padding: 0 12px calc(24px + env(safe-area-inset-bottom)); }
  @container (max-width: 359px) {
    h1 img { display: none; }
  }
  .cards { display: grid; grid-template-columns: minmax(0, 1fr); align-items: start; gap: 8px; }

  .card { position: relative; border: 1px solid var(--line); border-radius: 14px; background: var(--surface); }
  .card[data-selected] { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }
  [data-tone='waiting'] .card:not([data-selected]) { border-color: color-mix(in srgb, var(--amber) 55%, var(--line)); }
  [data-tone='closed'] .card { background: none; }
  .head { display: block; min-height: 44px; padding: 10px 14px; border-radius: 13px; }
  .head:has(+ details) { padding-bottom: 0; }
  .headline { margin-top: 2px; font-size: 14px; }
  .headline.asking { display: none; }
  :is([data-tone='idle'], [data-tone='closed']) .headline { color: var(--muted); -webkit-line-clamp: 1; }
  [data-tone='waiting'] panelog-age { color: var(--amber); font-weight: 650; }
  .badge { min-width: 20px; padding: 0 6px; border-radius: 10px; background: var(--accent); color: var(--on-accent); font-size: 12px; font-weight: 650; line-height: 20px; text-align: center; }
  panelog-question { padding: 0 14px; }
  panelog-question:last-child { padding-bottom: 14px; }

  .glance { display: grid; gap: 2px; }
  .glance:has(.milestone) { margin-top: 6px; }
  .card:has(details[open]) .glance { display: none; }
  .milestone { display: flex; gap: 8px; min-width: 0; font-size: 13px; overflow-wrap: anywhere; }
  .milestone:not(.problem) { color: var(--muted); }
  .milestone svg { width: 15px; height: 19px; }
  .glance .milestone span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

  summary { min-height: 44px; padding: 0 10px 0 14px; border-radius: 13px; cursor: pointer; }
  details[open] summary svg { rotate: 180deg; }
  .milestones a { display: flex; align-items: center; min-height: 44px; padding: 4px 14px; border-top: 1px solid var(--line); }
  .milestones .milestone:not(.problem) { color: var(--text); }
  .files:has(li) { padding: 10px 14px; border-top: 1px solid var(--line); font-size: 12px; }
  .files code { font-size: 12px; overflow-wrap: anywhere; }
  details .text-button { display: flex; width: 100%; border-top: 1px solid var(--line); border-radius: 0 0 13px 13px; }

  @media (hover: hover) {
    .card:not([data-selected]):has(.head:hover) { border-color: var(--muted); }
  }

  @media (min-width: 900px) {
    :host([compact]) .full { display: none; }
    :host([compact]) .head { padding-bottom: 10px; }
    :host([compact]) .headline { display: -webkit-box; -webkit-line-clamp: 1; }
    :host([compact]) .cards { gap: 6px; }
  }

  /* Small groups share a row, so that a wide window shows everything at once. */
  @container (min-width: 700px) {
    .groups { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 6px 12px; }
    .empty, section:not([data-count='1']) { grid-column: 1 / -1; }
    .cards { grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 12px; }
  }
  @container (min-width: 1100px) {
    .groups { grid-template-columns: repeat(3, minmax(0, 1fr)); }
    section[data-count='2'] { grid-column: span 2; }
    .cards { grid-template-columns: repeat(auto-fill, minmax(340px, 1fr)); }
  }
`;
