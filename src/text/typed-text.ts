/** The tags in which agents, editors, extensions and wrappers put context before or after a person's words. */
const CONTEXT_TAG = [
  'system[-_](?:reminder|instructions?)',
  'ide_\\w+',
  '(?:additional|editor|environment|hook|injected|memory|session)[-_]context',
  'editor_(?:selection|cursor)(?= path=")',
  '(?:browser|canvas)_selection',
  '(?:current|linked)_note',
  '(?:attached|context)_files',
  '(?:session-start|user-prompt-submit)-hook',
  'local-command-caveat',
  '(?:browser|user)_instructions?',
  'in-app-browser-context',
  'environment_details',
  'recommended_plugins',
  'current_datetime',
  'ultrawork-mode',
  'terminal(?= name=")',
  'browser(?= tabGroupId=")',
  'context(?= ref=")',
].join('|');
const OPENING_TAG = new RegExp(`^<(${CONTEXT_TAG})(?: [^>]*)?>`);
const CLOSING_TAG = /<\/([\w-]+)>$/;
const LONGEST_TAG = 40;

/** Context in words: Gemini CLI's and Qwen Code's from an editor, the modes of oh-my-opencode, and Codex's AGENTS.md. */
const PREAMBLE =
  /^Here is (?:a summary of changes in )?the user's (?:current )?editor context[^\n]*\n```\w*\n.*?\n```|^\[(?:search|analyze)-mode\]\n.*?\n---\n|^# AGENTS\.md instructions[^\n]*\s+<INSTRUCTIONS>.*?<\/INSTRUCTIONS>/s;

/** Codex's editor extension and desktop app put sections first, each under a heading, and then the person's words. */
const SECTIONS = /^# [^\n]*:\r?\n/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const KNOWN_SECTION = /^# (?:Context from my IDE setup|Files mentioned by the user|In app browser):/;

/** An editor may put the person's words in a tag of their own, after any number of others. */
const QUERY_START = /(?:^|<\/[\w-]+>\s*)<user_query>/;
const QUERY_END = '</user_query>';
const BEFORE_QUERY = /^<(?:user_query|user_info|timestamp|additional_data)>/;

/** What a person typed of a message. Only its two ends are looked at: anywhere else, a tag is their own text. */
export function typedText(message: string): string {
  let text = message.trim();
  for (let length = leadingContext(text); length > 0; length = leadingContext(text))
    text = text.slice(length).trimStart();
  for (let start = trailingContext(text); start >= 0; start = trailingContext(text))
    text = text.slice(0, start).trimEnd();
  const [, ...requests] = SECTIONS.test(text) ? text.split(REQUEST_HEADING) : [];
  // The last, because selected text may have the heading too.
  const request = requests.at(-1);
  if (request !== undefined) return request.trim() || '[Attachment]';
  return queryIn(text) ?? text;
}

/** Whether a text opens with context. An agent may name a conversation after the start of a message, cut short. */
export function startsWithContext(text: string): boolean {
  return OPENING_TAG.test(text) || KNOWN_SECTION.test(text) || BEFORE_QUERY.test(text);
}

function queryIn(text: string): string | undefined {
  const start = text.startsWith('<') && text.endsWith(QUERY_END) ? QUERY_START.exec(text) : null;
  return start ? text.slice(start.index + start[0].length, -QUERY_END.length).trim() || '[Attachment]' : undefined;
}

function leadingContext(text: string): number {
  const [opening = '', tag] = OPENING_TAG.exec(text) ?? [];
  if (!tag) return PREAMBLE.exec(text)?.[0].length ?? 0;
  if (opening.endsWith('/>')) return opening.length;
  const end = text.indexOf(`</${tag}>`);
  return end < 0 ? 0 : end + `</${tag}>`.length;
}

function trailingContext(text: string): number {
  const tag = CLOSING_TAG.exec(text.slice(-LONGEST_TAG))?.[1];
  const start = tag ? text.lastIndexOf(`<${tag}`) : -1;
  const isOnItsOwn = /[\n>]/.test(text[start - 1] ?? '');
  return isOnItsOwn && OPENING_TAG.test(text.slice(start)) ? start : -1;
}
