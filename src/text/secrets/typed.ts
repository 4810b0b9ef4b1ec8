import { hide, isRemark, isStandIn, OPEN_KEY, unquote } from './values.ts';

/** How much of a line is looked at on each side of a secret's name, which keeps the work linear. */
const REACH = 200;

const PASSWORD = [
  'pass(?:word|wd|code|wort|[ -]?phrase)|phrase|mnemonic',
  'kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호',
].join('|');
const NAME = `${PASSWORD}|token|secret|key|code|credentials?|pin|t?otp|pat|密钥|令牌|トークン|токен`;
const COLOUR = String.raw`\x1b\[[\d;]{0,24}m`;
const COLOURS = new RegExp(COLOUR, 'g');
const SPACE = String.raw`(?:[ \t]|${COLOUR}){0,40}`;
/** What may follow the name: `(again)`, `[None]`, `for 'https://host'`. */
const DETAIL = String.raw`\(\w{1,16}\)|${SPACE}(?:(?<!\w)\([^()\n]{0,120}\)|\[[^[\]\n]{0,120}\])| (?:again|here|below|now|value)\b`;
const PURPOSE = String.raw` (?:for|of|from|to|für|pour|para|для) (?:[^\n:?]|:(?=\S)){1,120}?`;
/** Only a request goes on like this: `Enter the token shown in your browser:`. */
const CLAUSE = String.raw` (?:you|that|which|shown|displayed|sent|provided|generated|used|please|if|on|in|at|\w+_\w+)\b[^\n:?>]{0,80}?`;
/** Some prompts end in a colon, some in the sign that a prompt library draws, and some just end their line. */
const END = String.raw`${SPACE}(?:：|[:?](?: [›»…·])?(?=\s|\x1b|$)|[>›»…·](?= )|(?=\r?\n))|:(?![:/=\d])`;
const PROMPT = new RegExp(
  `(${NAME})(?:${DETAIL}){0,2}(?:(?:${PURPOSE}|(${CLAUSE}))(?= ?[:?>](?!\\S)))?(${END})(?: \\([^()\\n]{0,60}\\)(?= \\S))?${SPACE}`,
  'gi',
);

/** It spares most texts the compiling of `PROMPT`. */
const HAS_NAME = new RegExp(NAME, 'i');
const MENTION = new RegExp(
  `(?:${NAME})(?![a-z]|[ _-](?:file|name|path|id|url|type|length|limit|count|manager|store)\\b)`,
  'gi',
);

/** These name a secret only with the right word before them. */
const QUALIFIED: Record<string, RegExp> = {
  key: new RegExp(
    '(?:api|access|secret|private|auth|licen[cs]e|encryption|master|signing|recovery|unseal|app|application|account|' +
      `product|activation|admin|service|shared)[ _-]?$|\\b(?:your|paste(?: the)?) (?:(?!${OPEN_KEY} )\\w+ ){0,2}$|` +
      `\\benter (?:the )?(?:(?!${OPEN_KEY} |the )\\w+ )?$`,
    'i',
  ),
  code: /\b(?:verification|one-time|security|auth\w*|2fa|mfa|two-factor|recovery|access|backup|t?otp|pin|sms|login|paste|\d-digit) $/i,
  phrase: /\b(?:seed|recovery|secret|mnemonic|backup) $/i,
  pin: /(?:^|\b(?:enter|your|new|the|sim|card|user|admin|confirm) )$/i,
  pat: /\b(?:enter|your|github|gitlab|devops) $/i,
};
const IS_PASSWORD = new RegExp(`^(?:${PASSWORD})$`, 'i');
const REQUEST =
  /\b(?:(?:re-?)?(?:enter|type)|paste|provide|input|repeat|confirm|what(?: is|'s))\b (?:[\w'.-]+ ){0,6}$/i;
/** A message about a secret, or code that mentions one. */
const NO_LABEL =
  /[{};=/]|\w\(|\b(?:unexpected|expected|invalid|unknown|unrecogni[sz]ed|illegal|missing|bad|wrong|no|next|last|per|near|forgot)\b/i;
const ABOUT_IT = /\b(?:name|path|number|id|location) (?:of|to) (?:\w+ ){0,2}$/i;
/** `sudo` and `ssh` never echo, so what follows is the command's output. */
const NEVER_ECHOED = /(?:\[sudo\] |@\S+'s )$/;

const LINE = /[^\r\n]*/y;
const NEXT_LINE = /(?:\r?\n[ \t│]{0,16}){1,3}([>›❯] )?/y;
/** A string in source code. */
const QUOTED = /^(["']).*?\1(?=[,;) ]|$)/;
const EXPRESSION = /^[A-Za-z_][\w.]*(?:[(<[].*|[,;])$/;
const HASH_OR_UUID = /^[\da-f-]{12,}$/;

/** A prompt that names a secret. */
interface SecretPrompt {
  /** Its line up to the name. */
  lead: string;
  /** It tells the user to type. A label alone may also be a field of a report, or source code. */
  isRequest: boolean;
  /** What it asks for may have spaces in it. */
  isPassword: boolean;
  /** The sign that it ends in, if any. */
  sign: string;
}

/** Hides what was typed after a prompt that names a secret, on the prompt's line or the one below. */
export function redactTyped(text: string): string {
  if (!HAS_NAME.test(text)) return text;
  let result = '';
  let copied = 0;
  PROMPT.lastIndex = 0;
  for (let found = PROMPT.exec(text); found; found = PROMPT.exec(text)) {
    const prompt = readPrompt(text, found);
    const typed = prompt && (typedBeside(text, PROMPT.lastIndex, prompt) ?? typedBelow(text, PROMPT.lastIndex, prompt));
    if (!typed) continue;
    result += text.slice(copied, typed.start) + hide(typed.value);
    copied = PROMPT.lastIndex = typed.start + typed.value.length;
  }
  return result + text.slice(copied);
}

/** Whether the answer to this question is likely to be a secret. */
export function asksForSecret(question: string): boolean {
  return [...question.matchAll(MENTION)].some(({ 0: name, index }) => namesSecret(leadOf(question, index), name));
}

function readPrompt(text: string, found: RegExpExecArray): SecretPrompt | undefined {
  const [, name = '', clause, sign = ''] = found;
  const lead = leadOf(text, found.index);
  if (!namesSecret(lead, name) || NEVER_ECHOED.test(lead)) return undefined;
  const isRequest = REQUEST.test(lead) || (clause?.startsWith(' please') ?? false);
  if (!isRequest && (clause || !sign.trim() || !isLabel(lead))) return undefined;
  return { lead, isRequest, isPassword: IS_PASSWORD.test(name), sign: sign.trim() };
}

function isLabel(lead: string): boolean {
  const words = lead.replace(/\[[^[\]]*\]/g, '').trim();
  return !NO_LABEL.test(words) && words.split(' ').length <= 6;
}

function leadOf(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - REACH), index);
  const start = Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
  return before.slice(start).replace(COLOURS, '');
}

function namesSecret(lead: string, name: string): boolean {
  if (ABOUT_IT.test(lead.slice(-40))) return false;
  const qualifier = QUALIFIED[name.toLowerCase()];
  if (qualifier) return qualifier.test(lead.slice(-40));
  // The end of another word counts only in `userToken`, `authtoken` and the like.
  return !/^[a-z]/.test(name) || /(?:^|[^a-z]|auth|api|access|bot|db|root|admin|user)$/i.test(lead.slice(-8));
}

interface Typed {
  start: number;
  value: string;
}

function typedBeside(text: string, start: number, prompt: SecretPrompt): Typed | undefined {
  const seen = lineAt(text.slice(start, start + REACH), 0);
  const quote = openQuoteIn(prompt.lead);
  const answer = QUOTED.exec(seen)?.[0] ?? (quote ? (seen.split(quote)[0] ?? '') : seen).trimEnd();
  if (quote && answer.startsWith(quote)) return undefined;
  const { inner } = unquote(answer.replace(COLOURS, ''));
  const isPunctuation = !/[\p{L}\p{N}]/u.test(inner) && !(prompt.isRequest && /^\S{4,}$/.test(inner));
  if (isPunctuation || isStandIn(inner) || /^[[(]y(?:es)?\/|^\\n/i.test(inner)) return undefined;

  const [word = ''] = inner.split(' ');
  if (isAllTyped(inner, prompt)) return { start, value: answer.length < REACH - 1 ? answer : lineAt(text, start) };
  // `API key: abc123def (saved)`
  return /^(?=.*\d)(?=.*[a-z])[\w-]{8,}$/i.test(word) && answer.startsWith(word) ? { start, value: word } : undefined;
}

function isAllTyped(answer: string, { lead, isRequest, isPassword, sign }: SecretPrompt): boolean {
  const words = answer.split(/\s+/);
  if (isRequest) return !words.every(isRemark);
  const isField = /^\s|\w: /.test(lead) || /(?:const|let|var|\()\s*\w*$/.test(lead);
  if (words.length === 1) return !isRemark(answer) && !(isField && EXPRESSION.test(answer));
  const isSentence = /^[[(](?!redacted)/.test(answer) || words.slice(0, 2).some(isRemark);
  return isPassword && !isField && sign !== '?' && !isSentence;
}

/** A prompt that hides what is typed leaves the program's next output here, so this takes less. */
function typedBelow(text: string, end: number, { isPassword, isRequest, sign }: SecretPrompt): Typed | undefined {
  NEXT_LINE.lastIndex = end;
  const [gap, pointer] = NEXT_LINE.exec(text) ?? [];
  if (!gap) return undefined;
  const start = end + gap.length;
  const value = lineAt(text, start).trimEnd();
  if (value === '' || isStandIn(value) || isRemark(value)) return undefined;

  const isInBox = isRequest && (pointer !== undefined || gap.includes('│'));
  const isWord = /^\S{6,}$/.test(value) && /[\p{L}\p{N}]/u.test(value);
  const isOutput =
    /^[A-Z][a-z]+[.!…]*$|[:,;{]$|:\/\/|@.*[#$]$|\/\w+\.[a-z]{1,4}$/.test(value) ||
    (isPassword && HASH_OR_UUID.test(value));
  const isSeedPhrase = isPassword && /^[a-z]{3,8}(?: [a-z]{3,8}){11,23}$/.test(value);
  return isInBox || isSeedPhrase || (isWord && !isOutput && (sign !== '' || /\d/.test(value)))
    ? { start, value }
    : undefined;
}

/** The quote that a prompt stands in, when it is seen in a command or in source code. */
function openQuoteIn(lead: string): string | undefined {
  return /(?:^|[\s(=,[f]|\s-[a-z]{1,3})(["'`])(?:(?!\1).)*$/.exec(lead)?.[1];
}

function lineAt(text: string, start: number): string {
  LINE.lastIndex = start;
  return LINE.exec(text)?.[0] ?? '';
}
