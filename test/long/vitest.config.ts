import { defineConfig } from 'vitest/config';
import { OPTIONS, SLOW_TESTS } from '../../vitest.config.ts';

/** Runs that are too big for `npm test`: thousands of commands, stress, faults, or a table of programs. */
export default defineConfig({
  test: {
    ...OPTIONS,
    include: ['test/{long,upgrade}/**/*.test.ts', ...SLOW_TESTS],
    maxWorkers: 2,
    testTimeout: 900_000,
  },
});
