import { SECRET_ARGUMENTS, type SecretArguments } from './programs.ts';
import { hide, isRemark, isStandIn, REDACTED, unquote } from './values.ts';

interface Rule {
  name: RegExp;
  pattern: RegExp;
  separator?: string;
}

/** Between two words of a command, which may go on over several lines or be printed as a list. */
const GAP = String.raw`(?:(?:[ \t]|\\\r?\n){1,64}|["'], ?)`;
const WORD_START = String.raw`(?<![^\s"'])`;
/** A word as the shell reads it. Only its first quote may be left open, as by clipping. */
const WORD = [
  String.raw`(?:\\"[^"\n]{1,1024}"|'[^'\n]{0,1024}'?|"(?:[^"\\\n]|\\.){0,1024}"?|[^\s"';|&<>\x60)\\-]|\\[^\s"])`,
  String.raw`(?:[^\s"';|&<>\x60)\\]|\\[^\r\n"]|'[^'\s,]{0,256}'(?=\w)|(?<=[:%=])(?:'[^'\n]{1,256}'|"[^"\n]{1,256}")){0,4096}`,
].join('');
/** The list's own comma and bracket are no part of a quoted word. */
const VALUE = String.raw`("(?:[^"\\\n]|\\.){1,1024}"(?=[,\]])|'[^'\n]{1,1024}'(?=[,\]])|${WORD})`;

/** A program's name, with an argument after it. */
const nameOf = (program: string) => String.raw`\b(?:${program})(?:\.exe)?(?=[ \t]|["'],)`;
const PROGRAM = new RegExp(nameOf(SECRET_ARGUMENTS.map(({ program }) => program).join('|')), 'g');
/** To the end of the command. An apostrophe within a word opens no quotation, since this may be prose. */
const COMMAND_REST =
  /(?:[^\n;|&"'\\]+|\\\r?[\s\S]|(?<=[\s=$]|\s-\w)(?:'[^']{0,4096}'|"(?:[^"\\]|\\[\s\S]){0,4096}")|["']){0,1024}/y;

const SECRET_NAME = 'password|passwd|passphrase|pass|pwd|token|secret|(?:api|access|secret|auth)-?key';
/** Long options that say what they take, in any program. Those that only switch a prompt on or off take nothing. */
const NAMED_OPTION = new RegExp(
  String.raw`(-(?<![^\s"']-)(?!-?(?:no|ask|with|use|show|skip|prompt|reset)-)` +
    `(?:-(?:[a-z]{1,16}[-_.]){0,3}(?:require)?(?:${SECRET_NAME})|(?<=[ "']-)password|(?:src|dest)?(?:store|key)pass)` +
    String.raw`(?:=| |[ \t]\\\r?\n[ \t]{0,64}|["'], ?))${VALUE}`,
  'g',
);
const READS_SECRET = String.raw`(?:sudo )?(?:sudo -[a-z]{0,2}S|chpasswd|cryptsetup|kinit|[^\n|;&]{0,200}?--(?:password-stdin|stdin|with-token|passphrase-fd))`;
const PIPED = new RegExp(
  String.raw`(\b(?:echo(?: -[ne]{1,2})?|printf(?: ["']?%s(?:\\n)?["']?)?) )${VALUE}(?= ?\| ?${READS_SECRET})`,
  'g',
);
const HERE_STRING = new RegExp(
  String.raw`((?:sudo -S|chpasswd|--password-stdin|--with-token)[^\n|;&<]{0,200}<<< ?)${VALUE}`,
  'g',
);

/** Ports and user ids, which `docker run --name mongo` is followed by. */
const NUMBERS = /^[\d.]+(?::\d+){1,2}$/;
/** As in a help text, or a build secret's source. */
const DESCRIPTION = /^(?:[A-Z_]*(?:PASS|PWD|TOKEN|SECRET|KEY|VALUE|TEXT|STR|ARG|NAME)[A-Z_]*,?$|\[|id=|.{0,2}$)/;

/** Built when first needed, which few runs of the hook come to. */
let rules: Rule[] | undefined;

const MAY_HAVE_SECRET = new RegExp(`${WORD_START}(?:${SECRET_ARGUMENTS.flatMap(leadsOf).join('|')})`);

/** Hides the secrets that a command line gives to a program. */
export function redactArguments(text: string): string {
  const rest = redactCommands(text);
  if (!/[-|<]/.test(rest)) return rest;
  return rest
    .replace(NAMED_OPTION, (whole, lead, value) => (isDescription(value) ? whole : lead + hideValue(value)))
    .replace(PIPED, (_, lead, value) => lead + hideValue(value))
    .replace(HERE_STRING, (_, lead, value) => lead + hideValue(value));
}

/** Each command is read once, however many of the programs it names. */
function redactCommands(text: string): string {
  let result = '';
  let copied = 0;
  PROGRAM.lastIndex = 0;
  for (let found = PROGRAM.exec(text); found; found = PROGRAM.exec(text)) {
    COMMAND_REST.lastIndex = PROGRAM.lastIndex;
    COMMAND_REST.test(text);
    const end = COMMAND_REST.lastIndex;
    result += text.slice(copied, found.index) + redactCommand(text.slice(found.index, end));
    copied = PROGRAM.lastIndex = end;
  }
  return result + text.slice(copied);
}

function redactCommand(command: string): string {
  if (!MAY_HAVE_SECRET.test(command)) return command;
  rules ??= SECRET_ARGUMENTS.map(ruleFor);
  return rules.reduce((rest, { name, pattern, separator }) => {
    const start = rest.search(name);
    if (start < 0) return rest;
    return (
      rest.slice(0, start) + rest.slice(start).replace(pattern, (_, lead, value) => lead + hideValue(value, separator))
    );
  }, command);
}

function ruleFor(secrets: SecretArguments): Rule {
  return {
    name: new RegExp(nameOf(secrets.program)),
    pattern: new RegExp(`(${WORD_START}(?:${leadsOf(secrets).join('|')}))${VALUE}`, 'g'),
    separator: secrets.pairs?.separator,
  };
}

function leadsOf({ options, attached, pairs, after }: SecretArguments): string[] {
  const valued = options ?? pairs?.options;
  return [
    // A quote straight after the option belongs to the list that it is printed in.
    valued && `(?:${valued})(?:${GAP}|=|(?!["'],)(?<!--[a-z-]{1,16}))`,
    attached && `(?:${attached})(?!["'][,\\]])`,
    after && `(?:${after})${GAP}`,
  ].filter((lead) => lead !== undefined);
}

function hideValue(value: string, separator?: string): string {
  const { quote, inner } = unquote(value);
  const kept = separator ? inner.indexOf(separator) + 1 : 0;
  const secret = unquote(inner.slice(kept)).inner;
  if (secret === '' || secret.startsWith(REDACTED) || (separator && kept === 0) || NUMBERS.test(inner)) return value;
  // Single quotes keep the shell from expanding a dollar sign.
  return isStandIn(secret) && !(quote === "'" && secret.startsWith('$')) ? value : hide(value, kept);
}

function isDescription(value: string): boolean {
  return DESCRIPTION.test(value) || isRemark(value);
}
