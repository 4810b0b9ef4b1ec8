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
    // Reading by async iterator takes a few milliseconds to warm up, and history waits on two of these.
    text: () =>
      new Promise((resolve, reject) => {
        const chunks: Buffer[] = [];
        message.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
        message.on('end', () => resolve(Buffer.concat(chunks).toString()));
      }),
    body: {
      getReader() {
        const chunks = message[Symbol.asyncIterator]();
        return { read: async () => ({ done: false, ...(await chunks.next()) }) };
      },
    },
  };
}
