import type { Feature } from '../feature.ts';

export const editor: Feature = () => ({});
