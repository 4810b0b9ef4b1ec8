import { setTimeout as delay } from 'node:timers/promises';
import { formatTime } from '../../../client/format.ts';
import { blue, bold, cyan, dim, green, red, yellow } from './paint.ts';

interface Script {
  /** A number is a pause, in milliseconds. */
  lines: Iterable<string | number>;
  exitCode?: number;
}

const REQUESTS = ['GET /api/cart 200', 'GET /api/products?page=2 200', 'POST /api/cart/items 201', 'GET /checkout 200'];

const SCRIPTS: Record<string, Script> = {
  'git pull': {
    lines: [
      'Updating 4be21c7..9f03a1d',
      'Fast-forward',
      ` src/checkout/tax.ts  | 18 ${green('++++++++++++')}${red('------')}`,
      ` test/tax.test.ts     | 24 ${green('++++++++++++++++++++++++')}`,
      ' 2 files changed, 36 insertions(+), 6 deletions(-)',
    ],
  },
  'git log --oneline -3': {
    lines: [
      `${yellow('9f03a1d')} Round tax per line, not per order`,
      `${yellow('4be21c7')} Add gift cards to checkout`,
      `${yellow('c81d5e0')} Cache product images`,
    ],
  },
  'npm install': { lines: ['', 'added 412 packages, and audited 413 packages in 6s', '', 'found 0 vulnerabilities'] },
  'npm run dev': { lines: serve() },
  'cargo build --release': {
    exitCode: 101,
    lines: [
      ...['serde v1.0.219', 'tokio v1.45.1', 'tantivy v0.24.1', 'indexer v0.4.0'].flatMap((crate) => [
        `   ${green('Compiling')} ${crate}`,
        400,
      ]),
      `${red('error[E0308]')}${bold(': mismatched types')}`,
      `  ${blue('-->')} src/rank.rs:42:24`,
      blue('   |'),
      `${blue('42 |')}     let weight: f32 = product.sales;`,
      `${blue('   |')}                       ${red('^^^^^^^^^^^^^ expected `f32`, found `u64`')}`,
      '',
      `${red('error')}: could not compile \`indexer\` (bin "indexer") due to 1 previous error`,
    ],
  },
};

export async function playProgram(command: string): Promise<void> {
  const known = Object.keys(SCRIPTS).map((name) => `  ${name}`);
  const { lines, exitCode } = SCRIPTS[command] ?? { lines: ['This demo has scripts only for:', ...known], exitCode: 1 };
  for (const line of lines) {
    if (typeof line === 'number') await delay(line);
    else console.log(line);
  }
  process.exitCode = exitCode;
}

function* serve(): Generator<string | number> {
  yield* ['', `  ${green('shop')} ready in 412 ms`, `  Local: ${cyan('http://localhost:5173/')}`, ''];
  for (let count = 0; ; count++) {
    yield count < REQUESTS.length ? 600 : 8000;
    const time = formatTime(Date.now(), { withSeconds: true });
    yield `${dim(time)} ${REQUESTS[count % REQUESTS.length]} ${dim(`${4 + ((count * 7) % 31)} ms`)}`;
  }
}
