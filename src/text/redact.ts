export const REDACTED = '[redacted]';

const KEY_LABEL = '[A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----';
const BASE64 = '[A-Za-z0-9+/=]';
/** A token also starts a word after an escaped newline or a colour code, though those end in a letter. */
const WORD_START = String.raw`(?:\b|(?<=\\n|\dm))`;

/** A prefix and a few characters are enough, since clipping may have taken the rest. */
const VENDOR_TOKENS = [
  /sk-(?:ant|proj|svcacct|admin|or|kimi)-[\w-]{8,}/,
  /sk-(?:[A-Za-z0-9]{16}|[A-Za-z0-9]{8,15}(?=…))[\w-]*/,
  /(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|do[opr]_v1|shp(?:at|ss|ca)|lin_api|sbp)_\w{8,}/,
  /(?:npm|hf|gsk|r8)_(?:[A-Za-z0-9]{24}|[A-Za-z0-9]{8,23}(?=…))\w*/,
  /(?:xai|pplx)-(?:[A-Za-z0-9]{24}|[A-Za-z0-9]{8,23}(?=…))\w*/,
  /(?:xox[abeprs]|xapp|glpat|GOCSPX|tskey-[a-z]{3,8})-[\w-]{8,}/,
  /(?:AKIA|ASIA)(?:[A-Z0-9]{16}|[A-Z0-9]{4,15}(?=…))\w*/,
  /(?:AIza|pypi-AgE|AGE-SECRET-KEY-1|ya29\.)[\w-]{8,}/,
  /SG\.[\w-]{20}[\w.-]*/,
  /eyJ[\w-]{12}[\w.-]*/,
];

const UPPER_NAME = /(?:_KEY|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD)(?:_BASE|_\d)?/.source;
const ANY_NAME = /(?:(?:api|access|secret|private|auth)[_-]?key|token|secret|password|passwd|passphrase)/.source;
const ASSIGN = /\\?["']?[ \t]{0,8}[:=][ \t]{0,8}/.source;
/** `$NAME`, `<name>` and `{name}` stand for a secret without being one, and `[` may open our own marker. */
const LITERAL = /(?![$<{[=])/.source;

/** In each, the first group is context that stays, and the rest of the match is the secret. */
const SHAPES = [
  new RegExp(`()-----BEGIN ${KEY_LABEL}(?=[^]{0,160}?${BASE64}{24})[^]*?(?:-----END ${KEY_LABEL}|$)`, 'g'),
  new RegExp(`()${WORD_START}(?:${VENDOR_TOKENS.map(({ source }) => source).join('|')})`, 'g'),
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{8,}/g,
  /(:\/\/[^\s:/[]{0,128}:)(?:[^\s/[]{1,256}(?=@)|(?!\d+…)[^\s/[@]{1,256}(?=…))/g,
  /(authorization\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:bearer|basic|token) )[\w.~+/=-]+/gi,
  /(\bbearer )(?=[\w.~+/-]{0,24}\d)[\w.~+/=-]{12,}/gi,
  new RegExp(`((?:_KEY|${ANY_NAME}|${UPPER_NAME})${ASSIGN}\\\\?")${LITERAL}[^"\\n]*[^"\\n\\\\]`, 'gi'),
  new RegExp(`((?:_KEY|${ANY_NAME}|${UPPER_NAME})${ASSIGN}')${LITERAL}[^'\\n]+`, 'gi'),
  new RegExp(`(${UPPER_NAME}=)${LITERAL}[^\\s"'\\\\][^\\s"']*`, 'g'),
  new RegExp(`(${ANY_NAME}=)${LITERAL}[^\\s"'\\\\&][^\\s"'&]*`, 'gi'),
  // Prose and code look like this too (`token: string`), so the value must have a digit in it.
  new RegExp(`((?:_KEY|${ANY_NAME})${ASSIGN}|--${ANY_NAME} )(?=[\\w.~+/@!#%-]{0,40}\\d)[\\w.~+/@!#%=-]{6,}`, 'gi'),
];

/** Lines of base64 are a secret only when they turn out to be the end of a private key. */
const BASE64_LINES = new RegExp(`(?:${BASE64}{40,80}\\s*){1,200}(${BASE64}{0,39}\\s*-----END ${KEY_LABEL})?`, 'g');

/** Replaces well-known shapes of secret with a marker, in linear time. A second pass changes nothing. */
export function redact(text: string): string {
  return SHAPES.reduce((rest, shape) => rest.replace(shape, `$1${REDACTED}`), text).replace(
    BASE64_LINES,
    (lines, keyEnd) => (keyEnd ? REDACTED : lines),
  );
}

/** A copy of a JSON value with every string in it redacted. */
export function redactDeep<Value>(value: Value): Value {
  if (typeof value === 'string') return redact(value) as Value;
  if (Array.isArray(value)) return value.map(redactDeep) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, redactDeep(inner)])) as Value;
}
