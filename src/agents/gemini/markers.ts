import type { DialogRule, Markers } from '../../screen/agent/markers.ts';

const BOXED: Pick<DialogRule, 'top' | 'option' | 'question' | 'border' | 'margin'> = {
  top: /^╭─+╮$/,
  option: /^ *(?<pointer>●)? *(?<number>\d+)\. +(?<label>.+)/,
  question: 'last',
  border: /^│(?: │)?|(?:│ )?│$/g,
  margin: 7,
};

export const geminiMarkers: Markers = {
  agent: 'gemini',
  title: /^(?:◇ +Ready|✦ +|⏲ +Working|✋ +Action Required)/,
  signature: /workspace \(\/directory\)|no sandbox| gemini-\d|Allow execution of \[|● 1\. Allow once|Answer Questions/,
  banner: /^ ?▝▜▄ +Gemini CLI v\d/,
  exitText: /To resume this session: gemini|Agent powering down/,
  // The row above the rule holds the spinner; under the rule come the approval mode and then the box.
  input: /^.*\n─{3,}\n(?:.*\n){1,4}?[ │]+[>!*] (?<draft>.*(?:\n {3}.*)*)/gm,
  placeholder: /^Type your (?:message|shell command)/,
  running: { title: /^[✦⏲] /, footer: /^ [\u2801-\u28ff] .*\(esc to/ },
  hasScrollbar: true,
  indent: 2,
  blocks: [
    { kind: 'other', start: /^ ?> (?=\[Function Response: )/ },
    { kind: 'prompt', start: /^ ?> / },
    { kind: 'reply', start: /^✦ / },
    { kind: 'error', start: /^✕ / },
    { kind: 'spinner', start: /^ [\u2801-\u28ff] (?=.*\n?.*esc to)/ },
    { kind: 'refusal', start: /^(?:[│ ] - {2}\w|ℹ +Request cancelled)/, mayBeInterrupt: true },
    { kind: 'answer', start: /^│ +→ (?<answer>.+?) *│/ },
    { kind: 'other', start: /^(?= ?\S| {2}[✓⊶?xo] {2}\w| {2}Queued \(press)/ },
  ],
  dialogs: [
    { ...BOXED, sign: /Enter to select|Esc to cancel/, noise: /^ Answer Questions$/, review: /Review your answers/ },
    { ...BOXED, sign: /^ +(?:● )?\d\. No, suggest changes/, noise: /^ Redirection detected/ },
    // Before it starts: trust, terms and editors.
    { ...BOXED, sign: /^ +● \d\. /, top: /^ ╭─+╮$/, border: /^ │|│$/g, question: 'asking' },
  ],
  words: [
    { option: /^Enter a custom value/, field: /● \d+\. +(?<typed>.*)[\s\S]*Enter to submit/ },
    { option: /^No, suggest changes/, isRefusal: true },
  ],
};
