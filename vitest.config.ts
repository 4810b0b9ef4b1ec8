import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/real-agents/**', 'test/install/**', 'test/bench/**'],
    globalSetup: 'test/support/build.ts',
    // Most tests wait on tmux or a browser, so more workers than cores pays off.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
