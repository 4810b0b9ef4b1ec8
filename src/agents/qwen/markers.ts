import type { Markers } from '../../screen/agent/markers.ts';

export const qwenMarkers: Markers = {
  agent: 'qwen',
  title: /^(?:[◐✳]\ufe0e |Qwen - )/,
  signature: /^ {2}➜ .* · |\(shift \+ tab to cycle\)|Enter to steer|Waiting for user confirmation/,
  banner: /│ >_ Qwen Code \(v/,
  exitText: /^To continue this session, run\s+qwen /m,
  input: /^─{3}.*\n[>!*](?<draft>.*(?:\n(?: .*)?)*?)\n─{3}.*/gm,
  placeholder: /^Type your message/,
  running: { title: /^◐/, footer: /Enter to steer/ },
  hasScrollbar: true,
  indent: 4,
  blocks: [
    { kind: 'prompt', start: /^ {2}> / },
    { kind: 'reply', start: /^ {2}[◆✦] / },
    { kind: 'error', start: /^ {2}✕ / },
    { kind: 'spinner', start: /^ {2}[.\u2801-\u28ff](?=.*\n?.*esc to\s+cancel\))/ },
    { kind: 'refusal', start: /^ {2}- (?=[A-Z])/, mayBeInterrupt: true },
    { kind: 'answer', start: /^ {4}\*\*.+\*\*: (?<answer>.+)/ },
    { kind: 'other', start: /^(?= {0,3}\S)/ },
  ],
  dialogs: [
    {
      sign: /Waiting for user confirmation/,
      top: /^ {2}\? (?:AskUserQuestion.*)?/,
      option: /^ +(?<pointer>[›❯])? *(?<number>\d+)\. +(?<label>.+)/,
      question: 'last',
      border: / ←$/,
      review: /^Submit answers$/m,
    },
    // Before it starts: providers and trust, in a box.
    {
      sign: /^ +› /,
      top: /^ *[┌╭]─+[┐╮]$/,
      option: /^ (?:(?<pointer>›)| ) (?:\d+\. )?(?<label>\S.*)/,
      isSpaced: true,
      question: 'asking',
      border: /^ *│|│$/g,
      margin: 6,
    },
  ],
  words: [
    { option: /^(?:> )?Type something/, field: /❯ \d+\. > (?<typed>.*)/ },
    { option: /^No, suggest changes/, isRefusal: true },
  ],
};
