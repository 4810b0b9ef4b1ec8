import { html } from 'lit';

const RING = 'M12 3.5a8.5 8.5 0 1 0 0 17a8.5 8.5 0 0 0 0-17';

/** Strokes on a 24 by 24 grid. Each kind of event has the icon of its name. */
const PATHS = {
  command: 'M5 7l5 5-5 5M13 17h6',
  output: 'M5 7h14M5 12h14M5 17h8',
  error: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  prompt: 'M12 4.5a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7M5 20c.5-3.5 3-5 7-5s6.5 1.5 7 5',
  reply: 'M12 3c1 6 3 8 9 9c-6 1-8 3-9 9c-1-6-3-8-9-9c6-1 8-3 9-9',
  tool: 'M12 3.5l7.5 4.25v8.5L12 20.5l-7.5-4.25v-8.5zM12 10a2 2 0 1 0 0 4a2 2 0 0 0 0-4',
  question: `${RING}M9.5 9.8a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1.8-1.1 1.5M12 16.5v.1`,
  answer: 'M5 12.5l4.5 4.5L19 7.5',
  notice: `${RING}M12 11.5v5M12 8v.1`,
  gap: 'M4 12h2M11 12h2M18 12h2',
  edit: 'M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4',
  fold: 'M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
  expand: 'M7 10l5 5 5-5',
  up: 'M12 19V5M6 11l6-6 6 6',
  down: 'M12 5v14M6 13l6 6 6-6',
  left: 'M19 12H5M11 6l-6 6 6 6',
  right: 'M5 12h14M13 6l6 6-6 6',
  close: 'M6 6l12 12M18 6L6 18',
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M15.5 15.5L20 20',
  history: `${RING}M12 7.5V12l3 2`,
  bell: 'M4.5 17c1.5-2 1.5-4 1.5-7a6 6 0 0 1 12 0c0 3 0 5 1.5 7zM10 20.5h4',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
};

type IconName = keyof typeof PATHS;

export function icon(name: IconName) {
  return html`<svg viewBox="0 0 24 24" aria-hidden="true" fill="none" stroke="currentColor" stroke-width="1.8"
    stroke-linecap="round" stroke-linejoin="round"><path d=${PATHS[name]}></path></svg>`;
}
