import { redactArguments } from './secrets/arguments.ts';
import { redactShapes } from './secrets/shapes.ts';
import { redactTyped } from './secrets/typed.ts';
import { REDACTED } from './secrets/values.ts';

export { REDACTED };

/** Replaces the secrets that it recognises with a marker, in linear time. A second pass changes nothing. */
export function redact(text: string): string {
  return redactTyped(redactArguments(redactShapes(text)));
}

/**
 * The end of a text, fit to be redacted later without the rest: as it is, unless what stands before it is all that
 * shows it to hold a secret, as a prompt or the first line of a private key does.
 */
export function separableEnding(before: string, ending: string): string {
  const whole = redact(`${before}\n${ending}`);
  if (whole.endsWith(redact(ending))) return ending;
  const lines = whole.split('\n').slice(-ending.split('\n').length);
  return lines
    .slice(
      Math.max(
        0,
        lines.findIndex((line) => line.includes(REDACTED)),
      ),
    )
    .join('\n');
}

/** A copy of a JSON value with every string in it redacted. */
export function redactDeep<Value>(value: Value): Value {
  if (typeof value === 'string') return redact(value) as Value;
  if (Array.isArray(value)) return value.map(redactDeep) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, redactDeep(inner)])) as Value;
}
