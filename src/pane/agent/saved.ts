import * as v from 'valibot';
import { AGENT_NAMES } from '../../agents/registry.ts';

const time = v.nullable(v.number());

const chapter = v.object({
  conversation: v.object({ agent: v.picklist(AGENT_NAMES), id: v.string(), path: v.string() }),
  section: v.string(),
  after: time,
  until: time,
});

const stay = v.object({
  agent: v.picklist(AGENT_NAMES),
  pid: v.nullable(v.number()),
  place: v.string(),
  sections: v.number(),
  conversation: v.optional(v.string()),
});

const schema = v.object({ v: v.literal(1), chapters: v.array(chapter), stay: v.nullable(stay) });

/** What a tenant keeps in a checkpoint. */
export type Saved = v.InferOutput<typeof schema>;

export function parseSaved(json: unknown): Saved {
  return v.parse(
    v.fallback(schema, () => ({ v: 1 as const, chapters: [], stay: null })),
    json,
  );
}
