import type { Feature } from '../feature.ts';

export const control: Feature = () => ({});
