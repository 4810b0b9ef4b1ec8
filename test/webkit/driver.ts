import { execa } from 'execa';
import { findProgram } from '../support/browser.ts';
import { closedPort } from '../support/ports.ts';
import { until } from '../support/sandbox.ts';

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';

/** Runs in the page. Every element that is shown and matches, through shadow roots. */
function findAll(selector, text) {
  const within = (root) =>
    [...root.querySelectorAll('*')].flatMap((element) => [
      element,
      ...(element.shadowRoot ? within(element.shadowRoot) : []),
    ]);
  return within(document).filter(
    (element) =>
      element.matches(selector) &&
      element.textContent.includes(text) &&
      element.checkVisibility({ visibilityProperty: true }),
  );
}

/** WebKitGTK, through its own WebDriver: Playwright drives only a WebKit that it has patched. It needs a display. */
export async function startWebKit(home) {
  const port = await closedPort();
  const driver = execa(findProgram('WebKitWebDriver'), [`--port=${port}`], {
    env: { HOME: home },
    stdio: 'ignore',
    reject: false,
  });
  const request = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  };
  await until(() => request('GET', '/status'));
  const { sessionId } = await request('POST', '/session', { capabilities: {} });
  const post = (path, body = {}) => request('POST', `/session/${sessionId}/${path}`, body);
  const evaluate = (script, ...args) => post('execute/sync', { script: `return (${script})(...arguments)`, args });
  /** Waits for an element, and gives its path. */
  const find = (selector, text = '') =>
    until(async () => {
      const [found] = await evaluate(findAll, selector, text);
      if (!found) throw new Error(`No ${selector} with "${text}".`);
      return `element/${found[ELEMENT]}`;
    });

  return {
    find,
    evaluate,
    goto: (url) => post('url', { url }),
    reload: () => post('refresh'),
    resize: (width, height) => post('window/rect', { width, height }),
    click: (selector, text) => until(async () => post(`${await find(selector, text)}/click`)),
    type: async (selector, text) => post(`${await find(selector)}/value`, { text }),
    property: async (selector, name) =>
      request('GET', `/session/${sessionId}/${await find(selector)}/property/${name}`),
    async close() {
      await request('DELETE', `/session/${sessionId}`).finally(() => driver.kill());
      await driver;
    },
  };
}
