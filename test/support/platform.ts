import { join } from 'node:path';

export const MACOS_PRELOAD = join(import.meta.dirname, 'macos.cjs');
export const IS_MACOS_FORCED = process.env.PANELOG_TEST_MACOS === '1';

/** For the environment of every panelog that a test starts. */
export const PLATFORM_ENV = IS_MACOS_FORCED ? { NODE_OPTIONS: `--require ${JSON.stringify(MACOS_PRELOAD)}` } : {};

/** The same, with a test's own script loaded too. */
export function preloading(script) {
  return { NODE_OPTIONS: `${PLATFORM_ENV.NODE_OPTIONS ?? ''} --require ${JSON.stringify(script)}` };
}
