export const REDACTED = '[redacted]';

/** The start of a path. Only the usual roots count, since base64 can begin with a slash too. */
export const PATH_START = String.raw`(?:(?:~|\.\.?|/(?:home|Users|root|etc|run|var|tmp|usr|opt|srv|mnt|dev|proc|app|data))/|[A-Z]:\\)`;

/** Before `key`, each names one that is no secret. */
export const OPEN_KEY = '(?:public|pub|primary|foreign|cache|sort|partition|idempotency|object|host|any)';

/** The ends of the names of variables that hold secrets. */
export const KEY = `_KEY(?<!${OPEN_KEY.toUpperCase()}_KEY)`;
export const UPPER_NAME = `(?:${KEY}|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|SSHPASS|_PASS|_PWD|CLI_AUTH)(?:_BASE|_\\d)?`;

const PATH = new RegExp(`^${PATH_START}`);
const STAND_IN =
  /^(?:\$(?:[A-Z_][A-Z_\d]*\b|[a-z_]+\b|[({])|\{\{|\{[\w.]*\}|<[^<>]*>|%\w+%|%s\b|\[redacted\]…?$|[*•●·.…x]+$)/;

/** What programs, help texts and source code say about a secret, in the place where one could stand. */
const REMARKS = new Set(
  `y n yes no true false on off ok none null nil undefined empty unset set unknown default required optional missing
  invalid valid expired found present configured saved stored hidden enabled disabled accepted rejected denied failed
  changed updated created deleted revoked skipped passed done success error warning incorrect read write
  string str text int integer number bool boolean bytes any object value
  a an the to is was are and or not for in of with when if as can cannot must will has flag option argument instead`.split(
    /\s+/,
  ),
);

/** Whether it only stands for a secret: a variable, a placeholder, a row of stars, or the file that holds it. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || PATH.test(value);
}

export function isRemark(word: string): boolean {
  return REMARKS.has(word.toLowerCase().replace(/^[([]|[)\].,;:!]$/g, ''));
}

/** Puts the marker between the quotes, if the value has them. The first `kept` characters inside them stay. */
export function hide(value: string, kept = 0): string {
  const { quote, inner } = unquote(value);
  const closing = value.includes(quote, quote.length) ? quote : '';
  return quote + inner.slice(0, kept) + REDACTED + closing;
}

/** Clipping may have taken the closing quote. */
export function unquote(value: string): { quote: string; inner: string } {
  const quote = /^\\?["']/.exec(value)?.[0] ?? '';
  const rest = value.slice(quote.length);
  return { quote, inner: quote && rest.endsWith(quote) ? rest.slice(0, -quote.length) : rest };
}
