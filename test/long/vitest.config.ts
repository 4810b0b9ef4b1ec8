import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

/** Runs that are too big for `npm test`: thousands of commands, stress, faults, or a table of programs. */
export default defineConfig({
  test: { ...base.test, include: ['test/long/**/*.test.ts'], exclude: [], maxWorkers: 2, testTimeout: 900_000 },
});
