import type { Markers } from '../../screen/agent/markers.ts';

/** What it says for itself, with the same bullet as a reply. */
const ANNOUNCEMENT =
  /^ ● (?=Tip: |MCP Servers reloaded|Environment loaded|Session renamed|Started a fresh session|Resum\w+ session|Folder .* has been added|Model changed|Operation cancelled)/;

export const copilotMarkers: Markers = {
  agent: 'copilot',
  title: /(?:^| - )GitHub Copilot$/,
  signature:
    /^ ← open sidebar|\/ commands · \? help|@ files · # issues|^ [○◎◉●] .*esc esc |Copilot needs information|tell Copilot what|Copilot can read files/,
  banner: /╰─╯╰─╯ +Copilot v\d/,
  exitText: /Resume +copilot --resume/,
  // The row above the box names the directory.
  input: /^ \S.*\n─{3,}\n[❯!](?<draft>.*(?:\n(?: .*)?)*?)\n─{3,}/gm,
  running: { footer: /^ [○◎◉●] (?:Working|.*\besc\b)/m },
  hasScrollbar: true,
  noise: /^ \[Current\] +Sessions.*|(?<=^ ❯ .*\S) {2,}\d?\d:\d\d(?: [AP]M)?$/,
  indent: 3,
  margin: 2,
  blocks: [
    { kind: 'other', start: /^ ❯ (?=.*(?:\n {3}.*)*?\n {3}└ \[pending)/ },
    { kind: 'prompt', start: /^ ❯ / },
    { kind: 'refusal', start: /^ ✗ (?=.*The user rejected)/ },
    { kind: 'refusal', start: /^ ✗ (?=.*aborted by user)/, mayBeInterrupt: true },
    { kind: 'answer', start: /^ ● Asked user .*(?:\n {3}[^└│].*)*\n {3}└ (?<answer>.+)/ },
    { kind: 'other', start: /^ [●✗] /, trait: 'labelled' },
    // Rows that a probe has joined have lost their style.
    { kind: 'other', start: /^ [●✗] (?=Shell |Asked user |Read \S+ .*read(?:\n|$)|(?:Edit|Create) \S+ [+-]\d)/ },
    { kind: 'other', start: ANNOUNCEMENT },
    { kind: 'error', start: /^ ✗ / },
    { kind: 'reply', start: /^ ● / },
    { kind: 'other', start: /^(?= {0,2}\S)/ },
  ],
  dialogs: [
    {
      sign: /↑\/↓ to navigate · enter to select/,
      top: /^╭─+╮$/,
      option: /^ (?:(?<pointer>❯)| ) (?<number>\d+)\. (?<label>.+?)(?: \(Esc(?: to stop)?\))?$/,
      question: 'last',
      border: /^│(?: │)?|(?:│ )?│$/g,
      margin: 4,
    },
    {
      sign: /^ ↑\/↓ select · /,
      top: /^ Copilot needs information\./,
      option: /^ (?:(?<pointer>❯)| ) (?:[•✓] (?=Other \(type)|(?<box>[•✓]) )?(?<label>\S.*)/,
      submit: 'Submit',
      question: 'first',
    },
  ],
  fieldDialog:
    /^─+\n Copilot needs information\.\n(?<question>(?: .*\n|\n)+?) ─+\n ❯(?<typed>.*)\n(?: .*\n|\n)+? enter accept .*\n─+(?![\s\S])/m,
  words: [
    { option: /^(?:Other \(t|T)ype your answer/, field: /\(type your answer below\)[\s\S]*\n❯ (?<typed>.*)/ },
    {
      option: /^No, and tell Copilot/,
      field: /❯ \d+\. (?<typed>.*?) \(Esc to stop\)/,
      wordless: 'Escape',
      isRefusal: true,
    },
  ],
};
