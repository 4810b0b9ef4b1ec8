import { KEY, PATH_START, REDACTED, UPPER_NAME } from './values.ts';

const KEY_LABEL = '[A-Z ]{0,24}PRIVATE KEY(?: BLOCK)?-----';
const BASE64 = '[A-Za-z0-9+/=]';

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

const ANY_NAME = /(?:(?:api|access|account|secret|private|auth)[_-]?key|token|secret|password|passwd|passphrase)/
  .source;
const VENDOR_TOKEN = `(?:${VENDOR_TOKENS.map(({ source }) => source).join('|')})`;
/** It finds the sign and looks back for the name, which is several times faster than trying every name everywhere. */
const assignedTo = (name: string) => String.raw`[:=](?<=(?:${name})\\?["']?[ \t]{0,8}.)[ \t]{0,8}`;
/** `$NAME`, `<name>`, `{name}` and a path stand for a secret without being one, and `[` may open our own marker. */
const LITERAL = `(?![$<{[=]|${PATH_START})`;
/** After a quote. One that code follows has closed a string that ends in the name, as in `read -p 'Token: ' name`. */
const OPENS = String.raw`(?!\s(?![^\s"']{1,256}["'])|[),;]{1,8}(?:[\s.]|$))`;

/**
 * In each shape, the first group is context that stays, and the rest of the match is the secret. Compiling a shape costs
 * each run of the hook far more than matching it, so it waits for a text that has its clue.
 */
const SHAPES = [
  {
    clue: /-----BEGIN/,
    shapes: [new RegExp(`()-----BEGIN ${KEY_LABEL}(?=[^]{0,160}?${BASE64}{24})[^]*?(?:-----END ${KEY_LABEL}|$)`, 'g')],
  },
  {
    clue: /[-_]|[A-Z]{2}|eyJ|ya29/,
    shapes: [
      // A token also starts a word after an escaped newline or a colour code, though those end in a letter.
      new RegExp(String.raw`(\b|\\n|\dm)${VENDOR_TOKEN}`, 'g'),
    ],
  },
  {
    clue: /[:=/]/,
    shapes: [
      /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{8,}/g,
      /(:\/\/[^\s:/[]{0,128}:)(?:[^\s/[]{1,256}(?=@)|(?!\d+…)[^\s/[@]{1,256}(?=…))/g,
      /(https?:\/\/)[A-Za-z\d]{32,256}(?=@)/g,
      /([?&](?:sig|X-(?:Amz|Goog)-Signature)=)[\w%+/=-]{16,}/g,
      /("auth": ?"|client-key-data: )[A-Za-z\d+/=]{16,}/g,
      /(authorization\\?["']?[ \t]?[:=][ \t]?\\?["']?(?:bearer|basic|token) )[\w.~+/=-]+/gi,
      /(\b(?:x-[a-z-]{0,24}(?:key|token|secret)|private-token): ?)[\w.~+/=-]{4,}/gi,
      /(\bcookie: ?)[\w.-]{1,64}=[^\n"'\\]+/gi,
    ],
  },
  {
    clue: /password|identified|bearer/i,
    shapes: [
      /(\bmachine \S{1,256}\s{1,16}login \S{1,256}\s{1,16}password )(?![$<[])\S+/g,
      /('(?<=(?:identified (?:with \w{1,32} )?by|(?:with|encrypted|login|(?:user|role) \S{1,64}) password)\s{1,16}'))(?!\[)[^'\n]+/gi,
      /(\bbearer )(?=[\w.~+/-]{0,24}\d)[\w.~+/=-]{12,}/gi,
    ],
  },
  {
    clue: new RegExp(`${ANY_NAME}|${UPPER_NAME}`, 'i'),
    shapes: [
      new RegExp(`(${assignedTo(`${ANY_NAME}|${UPPER_NAME}`)}\\\\?")${OPENS}${LITERAL}[^"\\n]*[^"\\n\\\\]`, 'gi'),
      new RegExp(`(${assignedTo(`${ANY_NAME}|${UPPER_NAME}`)}')${OPENS}${LITERAL}[^'\\n]+`, 'gi'),
      new RegExp(`(${UPPER_NAME}=)${LITERAL}[^\\s"'\\\\][^\\s"']*`, 'g'),
      new RegExp(`(=(?<=${ANY_NAME}=))${LITERAL}[^\\s"'\\\\&][^\\s"'&]*`, 'gi'),
      // Prose and code look like this too (`token: string`), so the value must have a digit in it.
      new RegExp(`(${assignedTo(`${KEY}|${ANY_NAME}`)})${LITERAL}(?=[\\w.~+/@!#%-]{0,40}\\d)[\\w.~+/@!#%=-]{6,}`, 'gi'),
    ],
  },
];

/** Lines of base64 are a secret only when they turn out to be the end of a private key. */
const BASE64_LINES = new RegExp(`(?:${BASE64}{40,80}\\s*){1,200}(${BASE64}{0,39}\\s*-----END ${KEY_LABEL})?`, 'g');

/** Hides what is known for a secret by its own shape, or by the name that it is assigned to. */
export function redactShapes(text: string): string {
  const likely = SHAPES.flatMap(({ clue, shapes }) => (clue.test(text) ? shapes : []));
  const rest = likely.reduce((left, shape) => left.replace(shape, `$1${REDACTED}`), text);
  if (!rest.includes('PRIVATE KEY')) return rest;
  return rest.replace(BASE64_LINES, (lines, keyEnd) => (keyEnd ? REDACTED : lines));
}
