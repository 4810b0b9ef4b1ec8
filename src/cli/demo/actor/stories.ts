export type Beat =
  | { type: 'prompt' | 'reply'; text: string }
  | { type: 'read'; path: string; output: string }
  | { type: 'edit'; path: string; diff: string[] }
  | { type: 'run'; command: string; output: string; exitCode?: number; needsPermission?: boolean };

const FIX_THE_CART: Beat[] = [
  { type: 'prompt', text: 'The cart total ignores quantity. Fix it and add a test.' },
  {
    type: 'read',
    path: 'src/cart.ts',
    output: 'export function total(items: Item[]): number {\n  return sum(items.map((item) => item.price));\n}',
  },
  { type: 'reply', text: '`total()` adds each price once. I will write the test first.' },
  {
    type: 'edit',
    path: 'test/cart.test.ts',
    diff: ["+test('counts every unit', () => {", '+  expect(total([{ price: 250, quantity: 3 }])).toBe(750);', '+});'],
  },
  {
    type: 'run',
    command: 'npm test -- cart',
    output: 'FAIL counts every unit\n  expected 750, received 250\nTests: 1 failed, 11 passed',
    exitCode: 1,
  },
  {
    type: 'edit',
    path: 'src/cart.ts',
    diff: [
      ' export function total(items: Item[]): number {',
      '-  return sum(items.map((item) => item.price));',
      '+  return sum(items.map((item) => item.price * item.quantity));',
      ' }',
    ],
  },
  { type: 'run', command: 'npm test', output: 'Tests: 48 passed\nTime:  2.1 s' },
  {
    type: 'reply',
    text: 'Fixed: the total now multiplies price by quantity, and all 48 tests pass.\n\n- `src/cart.ts` has the fix\n- `test/cart.test.ts` covers three units of one item',
  },
];

const ADD_AN_INDEX: Beat[] = [
  { type: 'prompt', text: 'Order history is slow for big customers. Find out why.' },
  {
    type: 'run',
    command: 'psql -f explain/orders.sql',
    output: 'Seq Scan on orders  (rows=2140331)\n  Filter: (customer_id = 8812)\nExecution Time: 1840.2 ms',
  },
  { type: 'reply', text: 'The query scans 2.1 million rows, because `orders.customer_id` has no index.' },
  {
    type: 'edit',
    path: 'migrations/0042_orders_index.sql',
    diff: ['+CREATE INDEX CONCURRENTLY orders_by_customer', '+  ON orders (customer_id, created_at DESC);'],
  },
  { type: 'run', command: 'npm run migrate', output: 'Applied 0042_orders_index', needsPermission: true },
  { type: 'reply', text: 'The index is in place. The same query now takes 3 ms instead of 1.8 s.' },
];

/** By the name of the folder that the agent is started in. */
export const STORIES: Record<string, Beat[]> = { shop: FIX_THE_CART, api: ADD_AN_INDEX };

export const REFUSED: Beat = { type: 'reply', text: 'Understood. I have left the migration for you to run.' };
export const OFF_SCRIPT: Beat = { type: 'reply', text: 'I only follow a script, but that is in my log now.' };
