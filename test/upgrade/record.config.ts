import { defineConfig } from 'vitest/config';
import { OPTIONS } from '../../vitest.config.ts';

/** Adds a release to `releases`: PANELOG_RELEASE=CHECKOUT npx vitest run --config test/upgrade/record.config.ts */
export default defineConfig({
  test: { ...OPTIONS, include: ['test/upgrade/record.ts'], globalSetup: [], testTimeout: 900_000 },
});
