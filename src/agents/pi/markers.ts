import type { Markers } from '../../screen/agent/markers.ts';

const RULE = /^─{3,}$/;
const NOTICE =
  /^ (?=Steering: |Follow-up: |Operation aborted|Warning: |✓ New session|Session name set|Resumed session)/;
const TOOL = { kind: 'other', gap: 2, isPadded: true } as const;

/** pi marks a prompt only by its background, and has none to give it unless the terminal reports its colours. */
export const piMarkers: Markers = {
  agent: 'pi',
  title: /^π - /,
  signature: /(?:^| )(?:[\d.]+%|\?)\/[\d.]+[kM]?(?: \(auto\))? {2,}\S/,
  banner: /^ (?:▀▀█ {2}|pi )v\d+\.\d+/,
  exitText: /^(?:To resume this session: )?pi --session/m,
  // The last two rules on the screen, over the footer.
  input: /^──.*\n(?<draft>(?!──).*(?:\n(?!──).*)*)\n──.*(?=(?:\n(?!──).*){2,16}(?![\s\S]))/gm,
  running: { footer: /^── [\u2801-\u28ff] / },
  scrolledBack: /↓ Jump to latest message/,
  hasScrollbar: true,
  indent: 1,
  blocks: [
    { kind: 'error', start: /^ (?=Error: )/, gap: 1 },
    { kind: 'other', start: NOTICE, gap: 1 },
    { kind: 'other', start: /^(?=[─[])/ },
    { kind: 'refusal', start: /^ (?=Blocked by user)/, isPadded: true },
    { kind: 'answer', start: /^ ✓ (?:\d+\.|\(wrote\)) (?<answer>.+)/, isPadded: true },
    { ...TOOL, start: /^ (?=\$ |[a-z][\w:-]*(?:\s|$))/, trait: 'bold' },
    { ...TOOL, start: /^ (?=\$ |question |(?:read|edit|write|ls) \S+(?:\n|$)|grep \/|find .* in )/, trait: 'unknown' },
    { ...TOOL, start: /^ (?=\S)/, trait: 'dim' },
    { ...TOOL, start: /^ (?=Command (?:exited|aborted|timed out))/ },
    { kind: 'turn', start: /^ (?=\S)/, trait: 'filled', gap: 2, isPadded: true },
    // A thought, with the reply under it.
    { kind: 'other', start: /^ (?=\S)/, trait: 'italic', gap: 2 },
    { kind: 'turn', start: /^ (?=\S)/, gap: 2 },
  ],
  dialogs: [
    {
      sign: /^ ↑↓ navigate +enter select/,
      top: RULE,
      option: /^ (?:(?<pointer>→)| ) (?<label>\S.*)/,
      question: 'asking',
      unshownFile: /(?<=^.*\b(?:edit|write)\b.*\n(?:.*\/)?)[^\s/]+$/i,
    },
    // The question tool that comes with it as an example.
    {
      sign: /Enter to select • Esc|Enter to submit • Esc/,
      top: RULE,
      option: /^(?:(?<pointer>>)| ) (?<number>\d+)\. (?<label>.+?)(?: ✎)?$/,
      question: 'last',
    },
  ],
  fieldDialog:
    /^─+\n\n(?<question>(?: .*\n|\n)+?)> ?(?<typed>.*)\n\n enter submit .*\n\n─+(?=(?:\n(?!──).*){2,6}(?![\s\S]))/m,
  // It does not scroll a dialog. Of the footer, only the directory is then left.
  clippedDialog: /^─{3,}\n+(?<question> .*\?.*\n(?:(?:[ >].*)?\n)*)[~/].*(?![\s\S])/m,
  words: [
    { option: /^Type something/, opens: 'Enter', field: /Your answer:\n ─+\n(?<typed>.*)/ },
    { option: /^No$/, isRefusal: true },
  ],
};
