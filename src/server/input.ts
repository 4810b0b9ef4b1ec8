import type { Context } from 'hono';
import * as v from 'valibot';
import { Refusal } from '../protocol/refusal.ts';

/** A query parameter that must be a whole number within bounds, if it is there at all. */
export function integerQuery(context: Context, name: string, min: number, max: number): number | undefined {
  const text = context.req.query(name);
  if (text === undefined) return undefined;
  if (/^\d{1,16}$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new Refusal(400, `bad_${name}`, `"${name}" must be a whole number from ${min} to ${max}.`);
}

/** The request's JSON, checked against a schema. An empty body counts as `{}`. */
export async function jsonBody<Value>(context: Context, schema: v.GenericSchema<unknown, Value>): Promise<Value> {
  const text = (await context.req.text()).trim() || '{}';
  const result = v.safeParse(v.pipe(v.string(), v.parseJson({}, 'The body is not JSON'), schema), text);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  throw new Refusal(400, 'bad_body', `${field ? `"${field}": ` : ''}${issue.message.slice(0, 200)}.`);
}
