import { css } from 'lit';

/** The palette, for the elements that stand at the root of a page. The rest inherit it. */
export const theme = css`
  :host {
    --page: #f4f5f7;
    --surface: #fff;
    --sunken: #f0f2f5;
    --line: #dfe2e8;
    --text: #171a21;
    --muted: #59616f;
    --accent: #2657c9;
    --on-accent: #fff;
    --amber: #8a5200;
    --red: #b9222b;
    --green: #116d38;
    --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;

    color-scheme: light dark;
    color: var(--text);
    font: 15px/1.45 system-ui, sans-serif;
    -webkit-text-size-adjust: 100%;
    -webkit-tap-highlight-color: transparent;
  }

  @media (prefers-color-scheme: dark) {
    :host {
      --page: #0e1014;
      --surface: #16191f;
      --sunken: #20242c;
      --line: #2c313b;
      --text: #e7e9ee;
      --muted: #9ba3b2;
      --accent: #86adff;
      --on-accent: #0e1014;
      --amber: #f2b84b;
      --red: #ff8d8a;
      --green: #62d18e;
    }
  }
`;
