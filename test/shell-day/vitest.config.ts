import { defineConfig } from 'vitest/config';
import long from '../long/vitest.config.ts';

/** A measure of the shell log against its targets. Some days still miss them (docs/performance.md), so CI leaves it out. */
export default defineConfig({ test: { ...long.test, include: ['test/shell-day/*.test.ts'] } });
