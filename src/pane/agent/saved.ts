import * as v from 'valibot';
import { AGENT_NAMES } from '../../agents/registry.ts';

const time = v.nullable(v.number());

const savedSpan = v.object({
  conversation: v.object({ agent: v.picklist(AGENT_NAMES), id: v.string(), path: v.string() }),
  section: v.string(),
  after: time,
  until: time,
});

const savedRun = v.object({
  agent: v.picklist(AGENT_NAMES),
  pid: v.nullable(v.number()),
  place: v.string(),
  sections: v.number(),
  conversation: v.optional(v.string()),
});

// The keys are those of checkpoints that are stored already.
const schema = v.object({ v: v.literal(1), chapters: v.array(savedSpan), stay: v.nullable(savedRun) });

/** What an agent reader keeps in a checkpoint. */
export type Saved = v.InferOutput<typeof schema>;
export type SavedRun = v.InferOutput<typeof savedRun>;

export function parseSaved(json: unknown): Saved {
  return v.parse(
    v.fallback(schema, () => ({ v: 1 as const, chapters: [], stay: null })),
    json,
  );
}
