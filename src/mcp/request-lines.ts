import { deserializeMessage, INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { attempt } from '../util/attempt.ts';

export const MAX_REQUEST_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

export interface LineRefusal {
  jsonrpc: '2.0';
  id: string | number | null;
  error: { code: number; message: string };
}

/**
 * Passes on the lines that are messages, and refuses the others. By itself the SDK would leave a bad line unanswered,
 * and end the server at a long one.
 */
export async function* requestLines(
  input: AsyncIterable<Buffer>,
  refuse: (refusal: LineRefusal) => void,
): AsyncGenerator<string> {
  const fail = (code: number, message: string, id?: unknown): void =>
    refuse({
      jsonrpc: '2.0',
      id: typeof id === 'string' || typeof id === 'number' ? id : null,
      error: { code, message },
    });

  for await (const line of linesOf(input)) {
    if (line === '') continue;
    if (line === null) fail(INVALID_REQUEST, `A message must have at most ${MAX_REQUEST_BYTES} bytes.`);
    else if (attempt(() => deserializeMessage(line))) yield `${line}\n`;
    else {
      const json = attempt(() => JSON.parse(line));
      if (json === null) fail(PARSE_ERROR, 'A message must be one line of JSON.');
      else fail(INVALID_REQUEST, 'A message must be one JSON-RPC 2.0 request, notification or response.', json.id);
    }
  }
}

/** Each without a BOM or a CR. One that is too long is null as soon as that is known, and none of it is kept. */
async function* linesOf(input: AsyncIterable<Buffer>): AsyncGenerator<string | null> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, newline === -1 ? chunk.length : newline);
      const wasWithin = bytes <= MAX_REQUEST_BYTES;
      bytes += part.length;
      start += part.length + 1;
      if (bytes <= MAX_REQUEST_BYTES) parts.push(part);
      else if (wasWithin) yield null;
      if (newline === -1) break;
      if (bytes <= MAX_REQUEST_BYTES) yield Buffer.concat(parts).toString().trim();
      [parts, bytes] = [[], 0];
    }
  }
}
