import type { DialogRule, Markers } from '../../screen/agent/markers.ts';

const MENU: Omit<DialogRule, 'option'> = {
  sign: /\b(?:esc to|to cancel|tab to amend|enter to (?:select|confirm|submit)|ctrl[+-]g to edit)\b/i,
  top: /^[─▔]{3,}$/,
  question: 'last',
  border: /(?<=^ +)│ /,
};

export const claudeMarkers: Markers = {
  agent: 'claude',
  title: /^[✳\u2801-\u28ff] (?!.* \| )/,
  signature: /^ +(?:[⏸⏵]+ [a-z]+ (?:mode|edits|permissions) on|\? for shortcuts|! for shell mode|tab to amend|Ask · )/,
  banner: /^ ?[▐╭].* Claude Code v\d/,
  exitText: /^Resume this session with:/m,
  // The row above the box is kept for hints.
  input: /^.*\n─{3}.*\n[❯>!](?<draft>.*(?:\n(?: .*)?)*?)\n─{3}.*/gm,
  placeholder: /^(?:Try ".*"|Press up to edit queued messages)$/,
  running: { title: /^[\u2801-\u28ff] /, footer: /(?:·|^) +esc to int/m },
  picker: /^ {1,2}Rewind$/,
  scrolledBack: / (?:Jump to bottom|\d+ new messages?) \(ctrl\+end\)/,
  pinsPrompt: true,
  indent: 2,
  blocks: [
    { kind: 'other', start: /^❯ (?=.*(?:\n {2}[^⎿].*)*\n {2}(?:⎿ +Queued|ctrl\+x ctrl\+s))/ },
    { kind: 'prompt', start: /^[❯>] / },
    { kind: 'spinner', start: /^[·✢✳✶✻✽*] (?=[^·\n]*…|Waiting for \d|.* retrying in)/ },
    {
      kind: 'refusal',
      start: /^ {2}(?=⎿ +(?:Rejected |User (?:rejected|declined)))|^[●⏺] (?=User declined|Declined to )/,
    },
    { kind: 'refusal', start: /^ {2}(?=Did not run \d|⎿ +Interrupted)/, mayBeInterrupt: true },
    // Under a diff that is too tall for its heading to stay in sight.
    { kind: 'refusal', start: /^ {5}(?=Rejected \w+ to )/ },
    { kind: 'answer', start: /^ {2}(?:⎿ +| {3})· (?:.|\n {5})*?→\s+(?<answer>.+)/ },
    { kind: 'error', start: /^(?:∷| {2}⎿ ) (?=API Error)/ },
    // A tool call has a result under it, or is a name with its arguments, or is still going on.
    { kind: 'other', start: /^[●⏺ ] (?=\S.*(?:\n {2,}\S.*){0,4}\n {2}⎿)/ },
    {
      kind: 'other',
      start: /^[●⏺ ] (?=[A-Z][\w ]{0,20}\w\(|.*\(MCP\)|[A-Z]\w+ing (?:for )?\d.*…|.*\(ctrl\+o to expand\))/,
    },
    { kind: 'other', start: /^[●⏺] (?=(?:Agent|Task|Background command) ")/ },
    { kind: 'reply', start: /^[●⏺] / },
    {
      kind: 'other',
      start: /^ {2}(?=Thought for \d|Thinking…|[A-Z]\w+(?: for)? \d+ (?:file|shell|pattern|director|tool))/,
    },
    { kind: 'other', start: /^(?=\S| {2}⎿| {2}Waiting for permission…| +[○◐●] \w+ · \/effort)/ },
  ],
  dialogs: [
    {
      ...MENU,
      option: /^ *(?:(?<pointer>❯)|[↑↓])? *(?<number>\d+)\. +(?<label>.+)/,
      finish: /^ {2}(?:(?<pointer>❯)| ) {4}(?<label>Next|Submit)$/,
      noise: /^ +Ask(?: ·| ) /,
      review: /^Submit answers$/m,
    },
    { ...MENU, option: /^ (?:(?<pointer>❯)| ) (?<label>\S.*)/, question: 'asking' },
    { ...MENU, option: /^ {2}(?:(?<pointer>❯)| ) (?<label>\S.*)/, question: 'asking' },
  ],
  words: [
    {
      option: /^No$|^No, |^and tell Claude what to do differently$/,
      sign: /tab to amend/i,
      opens: 'Tab',
      field: /❯ \d+\. No, (?<typed>.*)[\s\S]*\n esc to cancel$/i,
      isRefusal: true,
    },
    { option: /^Type (?:something|here)/, field: /❯ \d+\. +(?<typed>.*)[\s\S]*enter to submit/i },
  ],
};
