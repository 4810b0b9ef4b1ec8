import { css } from 'lit';

export const rowStyles = css`
  .row {
    position: relative;
    display: grid;
    grid-template-columns: 42px minmax(0, 1fr);
    align-items: start;
    cursor: pointer;
  }
  .mark { display: grid; place-items: center; height: 44px; padding-left: 4px; color: var(--muted); }
  .content { padding: 11px 12px 9px 0; }
  .details { grid-column: 2; padding-right: 12px; cursor: auto; }
  .verbatim { white-space: pre-wrap; overflow-wrap: anywhere; }
  .origin { margin-top: 8px; }
  .copies { display: flex; flex-wrap: wrap; margin-left: -10px; }
  .facts { display: flex; gap: 0 10px; }
  .outcome { flex: none; }
  .outcome[data-running] { color: var(--accent); }
  .preview { margin: 3px 0 1px; overflow: hidden; color: var(--muted); font-size: 12px; white-space: pre; text-overflow: ellipsis; }

  /* A full-size target that takes room from the first line only. */
  .toggle {
    float: right;
    margin: -11px -12px -12px 0;
    display: flex;
    align-items: center;
    justify-content: end;
    min-width: 44px;
    height: 44px;
    padding: 0 6px 0 8px;
    border-radius: 10px;
    color: var(--muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  .toggle svg { width: 16px; opacity: 0.6; }
  .toggle[aria-expanded='true'] svg { rotate: 180deg; }

  :is(.command, .output, .error, .tool) .text { font: 13px/22px var(--mono); }
  :is(.output, .error) .text { padding-top: 2px; font-size: 12px; line-height: 18px; }
  .command .text { font-weight: 600; }
  .command .mark, .reply .mark { color: var(--text); }
  :is(.output, .notice, .gap, .fold) .content { color: var(--muted); }
  :is(.notice, .gap, .fold, .answer) .content { font-size: 14px; line-height: 22px; }
  .gap .text { font-style: italic; }
  .prompt { background: color-mix(in srgb, var(--accent) 8%, transparent); }
  .prompt .mark { color: var(--accent); }
  .prompt .text { font-weight: 550; }
  .question .mark { color: var(--amber); }
  .answer .mark { color: var(--green); }
  .failed :is(.mark, .outcome), .error .text { color: var(--red); }
  .nested { margin-left: 22px; border-left: 2px solid var(--line); grid-template-columns: 36px minmax(0, 1fr); }
  .historical .toggle { font-style: italic; }
  .historical .mark::before {
    content: '';
    position: absolute;
    inset: 0 auto 0 3px;
    border-left: 2px dotted color-mix(in srgb, var(--muted) 55%, transparent);
  }

  .divider { padding: 6px 14px; }
  .rule { display: flex; align-items: center; gap: 10px; min-height: 32px; color: var(--accent); font-size: 12px; font-weight: 650; }
  .rule::before, .rule::after { content: ''; flex: 1; border-top: 1px solid; opacity: 0.45; }

  .block { max-height: 60vh; overflow: auto; padding: 10px 12px; border-radius: 10px; background: var(--sunken); font-size: 12px; }
  .diff { padding-inline: 0; }
  .diff span { display: block; padding: 0 12px 0 calc(12px + 1ch); text-indent: -1ch; }
  .diff :is(.added, .removed) { background: color-mix(in srgb, currentColor 8%, transparent); }
  .diff .header { color: var(--muted); }

  .markdown { overflow-wrap: anywhere; }
  .markdown > * + * { margin-top: 8px; }
  .markdown .heading { font-weight: 700; }
  .markdown a { color: var(--accent); text-decoration: underline; }
  .markdown :is(ul, ol) { padding-left: 22px; list-style: revert; }
  .markdown code { padding: 1px 4px; border-radius: 5px; background: var(--sunken); }
  .markdown pre { padding: 8px 10px; border-radius: 8px; background: var(--sunken); font-size: 12px; }
  .markdown blockquote { margin-inline: 0; padding-left: 10px; border-left: 3px solid var(--line); color: var(--muted); }
  .markdown hr { border: 0; border-top: 1px solid var(--line); }
  .markdown table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 13px; overflow-wrap: normal; }
  .markdown :is(th, td) { padding: 4px 8px; border: 1px solid var(--line); text-align: left; }

  @media (hover: hover) {
    .row:hover .toggle { color: var(--text); }
  }
  @media (min-width: 1000px) {
    .row { border-radius: 10px; }
    .nested { border-radius: 0; }
  }
`;
