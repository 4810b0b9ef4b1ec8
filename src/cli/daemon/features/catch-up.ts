import type { Feature } from '../feature.ts';

export const catchUp: Feature = () => ({});
