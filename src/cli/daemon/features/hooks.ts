import type { Feature } from '../feature.ts';

export const hooks: Feature = () => ({});
