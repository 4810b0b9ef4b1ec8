import { css } from 'lit';

export const controls = css`
  * { box-sizing: border-box; }
  [hidden] { display: none !important; }
  h1, h2, h3, p, ul, ol, pre { margin: 0; padding: 0; }
  ul, ol { list-style: none; }
  a { color: inherit; text-decoration: none; }
  code, pre, .mono { font: 13px/1.5 var(--mono); }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; }
  mark { border-radius: 3px; background: color-mix(in srgb, #f2b84b 45%, transparent); color: inherit; font-weight: 700; }
  svg { flex: none; width: 18px; height: 18px; }
  :focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
  [tabindex='-1']:focus { outline: none; }

  button, input, textarea { color: inherit; font: inherit; }
  button { padding: 0; border: 0; background: none; text-align: inherit; cursor: pointer; touch-action: manipulation; }
  button:disabled, [aria-disabled='true'] { opacity: 0.55; cursor: default; }

  .button, .icon-button, .text-button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-width: 44px;
    min-height: 44px;
    border-radius: 10px;
    font-size: 14px;
    font-weight: 550;
  }
  .button { padding: 0 14px; border: 1px solid var(--line); background: var(--surface); }
  .button.primary { border-color: transparent; background: var(--accent); color: var(--on-accent); }
  .text-button { padding: 0 10px; color: var(--accent); font-size: 13px; }
  .icon-button { color: var(--muted); }
  .icon-button svg { width: 21px; height: 21px; }
  .icon-button[aria-pressed='true'] { color: var(--accent); }

  /* iOS zooms in on a field whose text is under 16px. */
  .field {
    width: 100%;
    min-width: 0;
    min-height: 44px;
    padding: 9px 12px;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--surface);
    font-size: 16px;
    appearance: none;
  }
  .field::placeholder { color: var(--muted); opacity: 1; }

  /* The chip looks small, and its transparent border makes it a full target. */
  .chip {
    flex: none;
    min-width: 48px;
    height: 44px;
    padding: 0 12px;
    border: solid transparent;
    border-width: 7px 0;
    border-radius: 15px / 22px;
    background: var(--sunken) padding-box;
    color: var(--muted);
    font-size: 13px;
    font-weight: 550;
    text-align: center;
  }
  .chip[aria-pressed='true'] { background-color: var(--text); color: var(--surface); }

  .bar {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
    min-height: 56px;
    padding: 0 6px;
  }
  .scroller { flex: 1; min-height: 0; overflow-y: auto; overscroll-behavior-y: contain; scrollbar-width: thin; }
  .column { width: 100%; max-width: 960px; margin-inline: auto; }
  .line { display: flex; align-items: center; gap: 8px; }
  .grow { flex: 1; min-width: 0; }
  .ellipsis { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .clamp { display: -webkit-box; overflow: hidden; overflow-wrap: anywhere; -webkit-box-orient: vertical; -webkit-line-clamp: 2; }
  .small, .note { color: var(--muted); font-size: 13px; font-variant-numeric: tabular-nums; }
  .note { padding: 8px 0; overflow-wrap: anywhere; }
  .empty { padding: 56px 24px; color: var(--muted); text-align: center; }
  .problem, .removed { color: var(--red); }
  .added { color: var(--green); }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

  .dot { flex: none; width: 8px; height: 8px; border-radius: 50%; background: var(--tone, var(--muted)); }
  [data-tone='waiting'] { --tone: var(--amber); }
  [data-tone='failed'] { --tone: var(--red); }
  [data-tone='finished'] { --tone: var(--green); }
  [data-tone='working'], [data-tone='running'] { --tone: var(--accent); }
  [data-tone='idle'], [data-tone='closed'] { --tone: var(--muted); }

  @media (hover: hover) {
    .button:hover { border-color: var(--muted); }
    .icon-button:hover, .text-button:hover { background: var(--sunken); }
  }
`;
