import { join } from 'node:path';

/** The bundles sit side by side, so this holds whichever of them it is built into. */
export const DIST = import.meta.dirname;
export const CLI_BUNDLE = join(DIST, 'cli.js');
export const ROOT = join(DIST, '..');
