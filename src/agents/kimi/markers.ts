import type { Markers } from '../../screen/agent/markers.ts';

const TOP = /^ ─{3,}$/;

export const kimiMarkers: Markers = {
  agent: 'kimi',
  signature: /context: [\d.]+% \(\S+\/\S+\)$/,
  banner: /^ │ .*Welcome to Kimi Code/,
  exitText: /To resume this session: kimi /,
  input: /^ ╭─.*╮\n │ [>!] (?<draft>.*(?:\n │.*)*)\n ╰─.*╯/gm,
  running: {},
  scrolledBack: /↓ Jump to bottom/,
  hasScrollbar: true,
  indent: 3,
  blocks: [
    { kind: 'prompt', start: /^ ✨ / },
    { kind: 'spinner', start: /^ {1,2}[🌑-🌘\u2801-\u28ff]/u },
    { kind: 'refusal', start: /^ {3}Rejected: / },
    { kind: 'answer', start: /^ {3}→ {2}(?<answer>.+)/ },
    { kind: 'other', start: /^ ● (?=(?:Running|Ran) a command|Us(?:ing|ed) \S+(?: \(| ·|\n)|Collected your answers)/ },
    // Thoughts have the same bullet as replies.
    { kind: 'other', start: /^ ● /, trait: 'italic' },
    { kind: 'reply', start: /^ ● / },
    { kind: 'other', start: /^(?= {0,2}\S| {3}Interrupted by user)/ },
  ],
  dialogs: [
    {
      sign: /↑\/↓ select|Type feedback · /,
      top: TOP,
      option: /^ +(?<pointer>▶)? *(?<number>\d+)\. (?<label>.+)/,
      question: 'first',
      border: /(?<=^ {3})▶ (?!\d\.)/,
    },
    {
      sign: /↑↓ select|↵ save/,
      top: TOP,
      option: /^ +(?<pointer>→)? *\[(?<number>\d+)\] (?<label>.+)/,
      question: 'last',
      border: /(?<=^ {2})\? /,
      noise: /^ {2}question$| {3}Submit$|^ +Type your answer, then/,
      review: /Ready to submit your answers/,
    },
    // Before it starts: trust and sign-in.
    {
      sign: /^ {3}❯ /,
      top: TOP,
      option: /^ {3}(?:(?<pointer>❯)| ) (?<label>\S.*)/,
      isSpaced: true,
      question: 'first',
      noise: /↑↓ navigate/,
    },
  ],
  words: [
    { option: /^Other:?$/, opens: 'Enter', field: /→ \[\d+\] Other:(?<typed>.*)[\s\S]*↵ save/ },
    {
      option: /^Reject with feedback/,
      opens: 'Enter',
      field: /▶ \d+\. Reject with feedback(?<typed>.*)[\s\S]*Type feedback/,
      isRefusal: true,
    },
  ],
};
