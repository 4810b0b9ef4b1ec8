import * as v from 'valibot';

export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const bookmarkSchema = v.object({
  row: count,
  length: count,
  hash: v.string(),
  linesBelow: v.optional(count),
  maxRow: v.optional(count),
});
export const serverSchema = v.object({ pid: count, startTime: count });
