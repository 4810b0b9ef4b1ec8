import { type IncomingMessage, request } from 'node:http';
import type { Fetch, FetchResponse } from '../client/http.ts';

/** Stands in for Node's own `fetch`, whose first call takes longer than Node does to start. */
export const lightFetch: Fetch = (url, { body, ...options }) =>
  new Promise((resolve, reject) => {
    request(url, options, (message) => resolve(responseOf(message)))
      .on('error', reject)
      .end(body);
  });

function responseOf(message: IncomingMessage): FetchResponse {
  return {
    status: message.statusCode ?? 0,
    async text() {
      let text = '';
      for await (const chunk of message.setEncoding('utf8')) text += chunk;
      return text;
    },
    body: {
      getReader() {
        const chunks = message[Symbol.asyncIterator]();
        return { read: async () => ({ done: false, ...(await chunks.next()) }) };
      },
    },
  };
}
