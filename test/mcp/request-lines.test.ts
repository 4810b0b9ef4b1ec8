import { expect, test } from 'vitest';
import { MAX_REQUEST_BYTES, requestLines } from '../../src/mcp/request-lines.ts';
import { seededRandom } from '../support/random.ts';

const ping = (id) => JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' });

async function outcomesOf(chunks) {
  const outcomes = [];
  for await (const line of requestLines(chunks, ({ id, error }) => outcomes.push([id, error.code])))
    outcomes.push(JSON.parse(line).id);
  return outcomes;
}

test('each line is passed on or refused, wherever the input is cut', async () => {
  const random = seededRandom(1);
  const lines = [
    [ping('日本語 🙂'), '日本語 🙂'],
    [`\ufeff${ping(2)}\r`, 2],
    [''],
    [' \r'],
    ['{"jsonrpc":', [null, -32700]],
    ['{"jsonrpc":"2.0","id":3}', [3, -32600]],
    [`[${ping(4)}]`, [null, -32600]],
    ['5', [null, -32600]],
  ];
  for (let round = 0; round < 100; round++) {
    const chosen = Array.from({ length: 6 }, () => random.pick(lines));
    const bytes = Buffer.from(chosen.map(([line]) => `${line}\n`).join(''));
    const cuts = Array.from({ length: 8 }, () => random.int(0, bytes.length)).sort((left, right) => left - right);
    const chunks = [0, ...cuts].map((start, index) => bytes.subarray(start, cuts[index]));
    expect(await outcomesOf(chunks)).toEqual(chosen.flatMap(([, ...outcome]) => outcome));
  }
});

test('a line is taken up to the limit, and past it refused before it ends', async () => {
  const padded = (length) => Buffer.from(`${ping(1).padEnd(length)}\n`);
  const tooLong = [null, -32600];
  const chunks = [padded(MAX_REQUEST_BYTES), padded(MAX_REQUEST_BYTES + 1), padded(0)];
  expect(await outcomesOf(chunks)).toEqual([1, tooLong, 1]);
  expect(await outcomesOf(Array(1000).fill(Buffer.alloc(MAX_REQUEST_BYTES / 2, 'x')))).toEqual([tooLong]);
});
