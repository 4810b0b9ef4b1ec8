import type { DialogRule, Markers, WordsRule } from '../../screen/agent/markers.ts';

const GUTTER = /^ {2}┃ {0,2}/;

const PERMISSION: DialogRule = {
  sign: /⇆/,
  top: /^[ ┃]*△ /,
  option: /^ +(?<label>(?:Allow once|Confirm)(?: {3}[A-Z][a-z]+(?: [a-z]+)?)+)/,
  isRow: true,
  isHighlighted: true,
  question: 'first',
  fullAt: 12,
  border: /^ *┃/,
  margin: 3,
};

const QUESTION: DialogRule = {
  sign: /↑↓/,
  top: /^$/,
  option: /^ +(?<number>\d+)\. (?<label>.+)/,
  isHighlighted: true,
  question: 'last',
  // The heading of its record, which is drawn over it from the top.
  noise: /^ +# Questions$/,
  border: /^ *┃/,
  margin: 3,
};

const WORDS: WordsRule[] = [
  { option: /^Type your own answer/, opens: 'Enter', field: /\d\. Type your own answer\n +(?<typed>\S.*)/ },
  { option: /^Reject$/, isRefusal: true },
];

export const opencodeMarkers: Markers = {
  agent: 'opencode',
  title: /^(?:OpenCode$|OC \| )/,
  signature: /ctrl\+p|^ *╹▀{3}|△ Permission required|┃ {2}↑↓ /,
  banner: /█▀▀█ █▀▀█ █▀▀█ █▀▀▄/,
  exitText: /Continue +opencode /,
  // The box's last row names the model.
  input: /^(?<draft>(?: *┃.*\n)+?) *┃.*\n *╹▀+.*/gm,
  placeholder: /^Ask anything(?:…|\.{3})/,
  running: { footer: /[■⬝]{4}|esc (?:again to )?interrupt/ },
  sidebar: { sign: /• OpenCode \d\S*$/, columns: 42 },
  indent: 5,
  margin: 3,
  blocks: [
    {
      kind: 'answer',
      start: /^ {2}┃\n {2}┃ {2}# Questions\n.*\n(?:.*\n)+? {2}┃ {2}(?<answer>.+)\n {2}┃(?:\n|$)/,
      paragraphs: 1,
    },
    // Tool output has the same gutter as a prompt, but drawn on the panel's colour.
    { kind: 'other', start: /^ {2}┃/, trait: 'shaded', gutter: GUTTER },
    { kind: 'other', start: /^ {2}┃(?=.*(?:\n {2}┃.*)*\n {2}┃ +QUEUED)/, gutter: GUTTER },
    { kind: 'prompt', start: /^ {2}┃ {0,2}/, gutter: GUTTER },
    { kind: 'refusal', start: /^ {5}/, trait: 'struck', paragraphs: 1 },
    { kind: 'other', start: /^ {5}(?=[$→←✱%◈⚙~▣+\u2801-\u28ff] |(?:Thinking|Thought)(?::| ·))/, paragraphs: 1 },
    { kind: 'other', start: /^ +(?=[█▀▄])/ },
    { kind: 'reply', start: /^ {5}/, isUnmarked: true },
  ],
  dialogs: [PERMISSION, QUESTION],
  clippedDialog: /^ {2}┃ {2}△ (?<question>Permission required(?:\n {2}┃.*)+)(?![\s\S])/m,
  words: WORDS,
};

/** `opencode --mini` draws inline, with no borders and no indents. */
export const opencodeMiniMarkers: Markers = {
  agent: 'opencode',
  signature: /ctrl\+p cmd$|esc (?:reject|dismiss)$/,
  banner: /^█▀▀█ {2}OpenCode/,
  exitText: /Continue +opencode /,
  input: /^(?<draft>(?:.+\n)*.*)\n\n [A-Z]{2,}(?: .*)?(?![\s\S])/gm,
  placeholder: opencodeMarkers.placeholder,
  running: opencodeMarkers.running,
  indent: 0,
  blocks: [
    { kind: 'prompt', start: /^› /, paragraphs: 1 },
    { kind: 'other', start: /^(?=[$#] )/, paragraphs: 2 },
    { kind: 'other', start: /^(?=[→←✱%◈⚙▣█] |[█▀]|Thinking: )/, paragraphs: 1 },
    { kind: 'reply', start: /^/, isUnmarked: true },
  ],
  dialogs: [PERMISSION, QUESTION],
  words: WORDS,
};
