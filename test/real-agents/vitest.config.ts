import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/real-agents/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // An agent takes a whole core while it starts.
    maxWorkers: 1,
    env: { PANELOG_TEST_PATIENCE_MS: '90000' },
    testTimeout: 300_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 150 } },
  },
});
