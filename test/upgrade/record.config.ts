import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

/** Adds a release to `releases`: PANELOG_RELEASE=CHECKOUT npx vitest run --config test/upgrade/record.config.ts */
export default defineConfig({
  test: { ...base.test, include: ['test/upgrade/record.ts'], exclude: [], globalSetup: [], testTimeout: 900_000 },
});
