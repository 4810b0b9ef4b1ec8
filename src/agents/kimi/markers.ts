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
      sign: /↑\/↓ select/,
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
      noise: /^ {2}question$| {3}Submit$/,
      review: /Ready to submit your answers/,
    },
  ],
};
