import { defineConfig } from 'vitest/config';

// Apart from the main suite, because each of these fetches packages and builds.
export default defineConfig({
  test: {
    include: ['test/install/*.test.ts'],
    testTimeout: 600_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 240_000, interval: 200 } },
  },
});
