import { defineConfig } from 'vitest/config';
import base, { SLOW_TESTS } from '../../vitest.config.ts';

/** Runs that are too big for `npm test`: thousands of commands, stress, faults, or a table of programs. */
export default defineConfig({
  test: {
    ...base.test,
    include: ['test/{long,upgrade}/**/*.test.ts', ...SLOW_TESTS],
    exclude: [],
    maxWorkers: 2,
    testTimeout: 900_000,
  },
});
