import { css } from 'lit';

export const screenStyles = css`
  :host { --terminal: #0b0d11; --terminal-text: #d7dae2; display: flex; flex-direction: column; }

  /* A reversed column is anchored at its end, so that scrollback added above moves nothing. */
  .terminal {
    --muted: #9ba3b2;
    --accent: #86adff;
    --red: #ff8d8a;
    --sunken: #20242c;
    display: flex;
    flex-direction: column-reverse;
    overflow: auto;
    background: var(--terminal);
    color: var(--terminal-text);
    color-scheme: dark;
  }
  .terminal > div { flex: 1 0 auto; width: max-content; min-width: 100%; padding-bottom: 10px; }
  .terminal.wrapped > div { width: 100%; }
  .top { position: sticky; left: 0; width: min(100%, 100vw); padding: 0 12px; }
  .top .text-button { margin-left: -10px; }
  pre { padding: 0 12px; font-size: 12px; line-height: 1.25; white-space: pre; }
  .wrapped pre { white-space: pre-wrap; }
  .wrapped .rule { display: block; overflow: hidden; white-space: pre; }

  .controls { flex: none; gap: 0; padding: 2px 12px 2px 4px; }
  input { height: 44px; margin: 0; accent-color: var(--accent); }
  output { flex: none; width: 76px; font-size: 12px; text-align: center; }

  @media (min-width: 900px) {
    pre { padding: 0 20px; font-size: 13px; }
    .top { padding: 0 20px; }
  }
`;
