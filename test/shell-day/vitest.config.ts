import { defineConfig } from 'vitest/config';
import long from '../long/vitest.config.ts';

/** A measure of the shell log against its targets (docs/performance.md). It takes minutes, so CI leaves it out. */
export default defineConfig({ test: { ...long.test, include: ['test/shell-day/*.test.ts'] } });
