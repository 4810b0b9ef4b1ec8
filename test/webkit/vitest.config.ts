import { defineConfig } from 'vitest/config';
import { OPTIONS } from '../../vitest.config.ts';

export default defineConfig({ test: { ...OPTIONS, include: ['test/webkit/*.test.ts'] } });
