import { defineConfig } from 'vitest/config';
import { PATIENCE_MS } from './test/support/patience.ts';
import { IS_MACOS_FORCED, MACOS_PRELOAD } from './test/support/platform.ts';

/** These run with `npm run test:long`, so that `npm test` stays under five minutes. */
export const SLOW_TESTS = [
  'test/archive/find.test.ts',
  'test/control/probe.test.ts',
  'test/e2e/{checkpoint,forgetting,history,plugin,popup,popup-actions}.test.ts',
  'test/web/{app,feed,input,install}.test.ts',
];

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [
      ...SLOW_TESTS,
      'test/real-agents/**',
      'test/install/**',
      'test/bench/**',
      'test/long/**',
      'test/shell-day/**',
      'test/macos/**',
      'test/upgrade/**',
      'test/webkit/**',
    ],
    globalSetup: 'test/support/build.ts',
    execArgv: IS_MACOS_FORCED ? ['--require', MACOS_PRELOAD] : [],
    // Most tests wait on tmux or a browser, so more workers than cores pays off.
    maxWorkers: 3,
    testTimeout: 3 * PATIENCE_MS,
    hookTimeout: 3 * PATIENCE_MS,
    expect: { poll: { timeout: PATIENCE_MS, interval: 25 } },
  },
});
