/**
 * Safari lays its keyboard over the page instead of making the page shorter. Until the returned function is called, this
 * keeps two properties on the root that say how much is covered: `--covered-top` and `--covered-bottom`.
 */
export function followVisibleArea(): () => void {
  const { style } = document.documentElement;
  const viewport = window.visualViewport;
  const setCovered = (top: number, bottom: number) => {
    style.setProperty('--covered-top', `${top}px`);
    style.setProperty('--covered-bottom', `${bottom}px`);
  };
  const update = () => {
    // Zooming in makes the visible area smaller too.
    if (!viewport || viewport.scale > 1.01) return setCovered(0, 0);
    const { offsetTop, height } = viewport;
    setCovered(offsetTop, Math.max(0, Math.round(document.documentElement.clientHeight - offsetTop - height)));
  };

  const listening = new AbortController();
  for (const type of ['resize', 'scroll']) viewport?.addEventListener(type, update, { signal: listening.signal });
  update();
  return () => {
    listening.abort();
    setCovered(0, 0);
  };
}
