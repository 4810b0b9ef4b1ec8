import type { Markers } from '../../screen/agent/markers.ts';

const OPTION = /^ *(?<pointer>›)? *(?<number>\d+)\. +(?<label>.+)/;

export const codexMarkers: Markers = {
  agent: 'codex',
  title: /^(?:[\u2801-\u28ff] |\[ [!.] \] Action Required \| ).* \| /,
  signature: /Ask Codex to do|tell Codex what|^ {2}gpt-\S+ .*· |\d+% context left|tab to add notes|main prompt$/i,
  banner: /^[│ ] >_ OpenAI Codex/,
  exitText: /^ +codex resume |^Token usage: total=/m,
  // Without borders, only the indented footer under it tells the box from a prompt.
  input: /^(?:─+\n)?[›!](?<draft>.*(?:\n(?: {2}.*)?)*?)\n─*(?=(?:\n {2}.*){1,12}(?![\s\S]))/gm,
  placeholder: /^Ask Codex to do anything$/,
  running: { title: /^[\u2801-\u28ff] / },
  scrolledBack: /↓ Back to bottom · esc/,
  pinsPrompt: true,
  indent: 2,
  blocks: [
    // Pinned to the top, an answer looks like a prompt that quotes the question.
    { kind: 'other', start: /^› (?=> )/ },
    { kind: 'prompt', start: /^› / },
    { kind: 'spinner', start: /^[•◦] (?=.*\(\d[\dhms ]* •(?: esc| ?…)|Working \()/ },
    { kind: 'refusal', start: /^✗ (?=You (?:canceled|did not approve))/ },
    // An edit that was refused is drawn as if it had been made.
    { kind: 'refusal', start: /^• (?=.*\(\+\d+ -\d+\)(?:\n .*)*\n\n■ Conversation interrupted)/, mayBeInterrupt: true },
    { kind: 'answer', start: /^(?:↪ Re: .*(?:\n.+)*\n\n {2}| {4}answer: )(?<answer>.+)/ },
    { kind: 'error', start: /^■ (?!Conversation interrupted)/, paragraphs: 1 },
    { kind: 'other', start: /^• (?=.*(?:\n {2}│.*)*\n {2}└ (?!Tip:)|\S+ .*\(\+\d+ -\d+\))/ },
    {
      kind: 'other',
      start:
        /^• (?=Running |Ran .*\n {2}│|Explor(?:ed|ing)\n|Queued follow-up|Messages to be submitted|Questions \d|Context compacted)/,
    },
    { kind: 'other', start: /^• /, trait: 'italic' },
    { kind: 'reply', start: /^• / },
    { kind: 'other', start: /^(?=\S| +▸ | {2}└ | {2}Worked for <?\d| {2}done \d+:\d\d)/ },
  ],
  dialogs: [
    {
      sign: /^ {2}Press enter to confirm/,
      top: /^ {2}(?=Would you like to|Do you want to|Allow )/,
      option: OPTION,
      question: 'first',
      unshownFile: /(?<=Destination:\s(?:.*\/)?)[^/\n]+$/m,
    },
    {
      sign: /enter to submit|^ {2}tab to add notes/,
      top: /^ {2}Question \d+\/\d+.*/,
      option: OPTION,
      question: 'last',
    },
    { sign: /^ {2}enter submit /, top: /^• Queued follow-up.*/, option: OPTION, question: 'last' },
    { sign: /shift\+← to answer/, top: /^\? /, option: /^ {2}• (?<label>.+)/, question: 'first', enter: ['S-Left'] },
    // Before it starts: trust, sign-in, updates, hooks and new models. These fill the screen.
    {
      sign: /^ {2}(?:enter \w+.* · esc |Press enter to continue|Use ↑\/↓ to move)/,
      option: /^ *(?<pointer>[›>])? *(?<number>\d+)\. +(?<label>.+)/,
      question: 'asking',
    },
  ],
  words: [{ option: /^No, and tell Codex/, isRefusal: true }],
};
