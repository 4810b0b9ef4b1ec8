import { createParser } from 'eventsource-parser';
import { panePath } from './sandbox.ts';

/** A pane's log with every earlier page before it, and how the history ends. */
export async function wholeHistory(box, pane, { limit = 100, betweenPages = async (_page) => {} } = {}) {
  let page = await box.get(`${panePath(pane)}/events`);
  let events = page.events;
  for (let count = 1; page.earlier !== null; count++) {
    await betweenPages(count);
    page = await box.get(`${panePath(pane)}/earlier?before=${page.earlier}&limit=${limit}`);
    if (page.error) throw new Error(page.error.message);
    events = [...page.events, ...events];
  }
  return { events, end: page.end };
}

export async function bodyOf(box, pane, event) {
  return (await box.get(`${panePath(pane)}/events/${event.id}`)).body;
}

/** Opens the stream. `messages` fills as they come; `ended` resolves when the daemon or `close` ends it. */
export async function openStream(box, query = '', init = {}) {
  const controller = new AbortController();
  const response = await box.request(`api/stream${query}`, { ...init, signal: controller.signal });
  const messages = [];
  const parser = createParser({
    onEvent: ({ event, data, id }) => messages.push({ type: event, data: JSON.parse(data), id }),
  });
  const ended = (async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text);
  })().catch(() => {});
  return { response, messages, ended, close: () => controller.abort() };
}
