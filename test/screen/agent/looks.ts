const line = (width, mark = '─') => mark.repeat(width);
const shade = (colour, text) => `\x1b[48;5;${colour}m${text}\x1b[49m`;
const menu = (labels, selected, pointer, indent) =>
  labels.map((label, index) => `${indent}${index === selected ? pointer : ' '} ${index + 1}. ${label}`);
const boxed = (rows, width, indent = '') => [
  `${indent}╭${line(width - 2)}╮`,
  ...rows.map((row) => `${indent}│ ${row.padEnd(width - 4)} │`),
  `${indent}╰${line(width - 2)}╯`,
];
const gutter = (rows) => ['', ...rows, ''].map((row) => `  ┃  ${row}`);
const panel = (rows) => ['', ...rows, ''].map((row) => `  ${shade(233, '┃')}  ${row}`);

/**
 * How each agent draws. `prompt` and `reply` give the bullet and the columns that are not for text. `box` gives the
 * input box and footer, with `▮` where the cursor is.
 */
export const LOOKS = {
  claude: {
    alternate: true,
    title: () => '✳ Tea timer',
    banner: () => ['', ' ▐▛███▛█   Claude Code v2.1.0'],
    prompt: ['❯ ', 2],
    reply: ['● ', 2],
    tool: (command) => ['● Brewing', `  ⎿  $ ${command}`],
    refused: (command) => ['  Did not run 1 call', `  ⎿  $ ${command}`],
    ending: ['✻ Steeped for 3s · done 4:00 PM'],
    spinner: (tick) => [`${'✳✻✢✽·'[tick % 5]} Steeping… (${tick}s · ↓ 12 tokens)`],
    box: (draft, width) => ['', line(width), `❯ ${draft}▮`, line(width), '  ⏸ manual mode on'],
    options: ['Yes', 'Yes, and always allow it', 'No'],
    dialog: (command, options, selected, width) => [
      ...[line(width), ' Bash command', line(width, '╌'), ` ${command}`, line(width, '╌'), ' Do you want to proceed?'],
      ...menu(options, selected, '❯', ' '),
      ...['', ' tab to amend · esc to cancel▮'],
    ],
    exitText: ['Resume this session with:', 'claude --resume 1234'],
  },
  codex: {
    alternate: true,
    title: (state) => `${{ running: '⠙ ', asking: '[ ! ] Action Required | ' }[state] ?? ''}Tea timer | tea`,
    banner: () => ['', '  >_ OpenAI Codex (v0.177.0)'],
    prompt: ['› ', 2],
    reply: ['• ', 2],
    tool: (command) => [`• Ran ${command}`, '  └ (no output)'],
    refused: (command) => [`✗ You canceled the request to run ${command}`],
    ending: ['  Worked for 3s • 16:00'],
    spinner: (tick) => [`◦ Working (${tick}s • esc to interrupt)`],
    box: (draft, width) => [
      ...['', line(width), draft ? `› ${draft}▮` : '› ▮Ask Codex to do anything', line(width)],
      '  GPT-6 default · ~/tea',
    ],
    options: ['Yes, proceed', 'No, and tell Codex what to do'],
    dialog: (command, options, selected) => [
      ...['', '  Would you like to run this?', '', `  $ ${command}`, ''],
      ...menu(options, selected, '›', ''),
      ...['', '  Press enter to confirm▮'],
    ],
    exitText: ['To reconnect, run:', '  codex resume 1234'],
  },
  opencode: {
    alternate: true,
    title: () => 'OC | Tea timer',
    banner: () => [],
    prompt: ['', 8, gutter],
    reply: ['     ', 8],
    tool: (command) => panel([`$ ${command}`, '', 'brewed']),
    refused: (command) => [`     \x1b[9m$ ${command}\x1b[29m`],
    ending: ['     ▣  Build · Scripted · 3.0s'],
    spinner: () => ['     ▣  Build · Scripted'],
    box: (draft, width, state) => [
      ...['', '  ┃', `  ┃  ${draft}▮`, '  ┃', '  ┃  Build · Scripted', `  ╹${line(width - 5, '▀')}`],
      `   ${state === 'running' ? '⬝⬝■■■■  esc interrupt' : '~/tea'}  ctrl+p`,
    ],
    options: ['Allow once', 'Allow always', 'Reject'],
    dialog: (command, options, selected) => [
      '',
      ...panel([
        ...['△ Permission required', '', `$ ${command}`, ''],
        ` ${options.map((label, index) => (index === selected ? shade(215, label) : label)).join('   ')}`,
        ...['', '⇆ select  enter confirm▮'],
      ]),
    ],
    exitText: ['  Continue  opencode -s ses_1234'],
  },
  gemini: {
    alternate: false,
    title: (state) => `${{ running: '✦  Working…', asking: '✋  Action Required' }[state] ?? '◇  Ready'} (tea)`,
    banner: () => ['', ' ▝▜▄     Gemini CLI v0.72.0'],
    prompt: [' > ', 4],
    reply: ['✦ ', 2],
    tool: (command, width) => boxed([`✓  Shell ${command}`, '> not a prompt'], width),
    refused: (command, width) => boxed([`-  Shell ${command}`], width),
    ending: [],
    spinner: () => [],
    box: (draft, width, state) => [
      ...[
        '',
        state === 'running' ? ' ⠹ Thinking... (esc to cancel, 1s)' : '',
        line(width),
        ' Shift+Tab to accept edits',
      ],
      ...['', draft ? ` > ${draft}▮` : ' > ▮  Type your message', '', ' ~/tea   no sandbox'],
    ],
    options: ['Allow once', 'No, suggest changes'],
    dialog: (command, options, selected, width) => [
      ...boxed(
        [`? Shell  ${command}`, '', 'Allow execution of [Shell]?', '', ...menu(options, selected, '●', '')],
        width,
      ),
      '▮',
    ],
    exitText: ['│  To resume this session: gemini --resume 1234'],
  },
  qwen: {
    alternate: true,
    title: (state) => `${{ running: '◐\ufe0e ', asking: '✳\ufe0e ' }[state] ?? ''}Qwen - tea`,
    banner: () => ['  │ >_ Qwen Code (v0.24.0) │'],
    prompt: ['  > ', 6],
    reply: ['  ◆\ufe0e ', 6],
    tool: (command) => [`  ✓ Shell ${command}`, '    brewed'],
    refused: (command) => [`  - Shell ${command}`],
    ending: [],
    spinner: (tick) => [`  .  Hm... (${tick}s · esc to cancel)`],
    box: (draft, width) => [
      line(width),
      draft ? `> ${draft}▮` : '> ▮  Type your message',
      line(width),
      '  ➜ tea · model',
    ],
    options: ['Yes, allow once', 'No, suggest changes'],
    dialog: (command, options, selected) => [
      ...[`  ? Shell ${command} ←`, '', '   Allow execution of it?', ''],
      ...menu(options, selected, '›', '   '),
      ...['', '  ⠏ Waiting for user confirmation...▮'],
    ],
    exitText: ['To continue this session, run', 'qwen --resume 1234'],
  },
  kimi: {
    alternate: false,
    title: () => 'Tea timer',
    banner: (width) => boxed([' ▐█▛█▛█▌  Welcome to Kimi Code!'], width - 2, ' '),
    prompt: [' ✨ ', 5],
    reply: [' ● ', 4],
    tool: (command) => [` ● Ran a command · $ ${command}`, '   … brewed'],
    refused: (command) => [` ✗ Ran a command · $ ${command}`, '', `   Rejected: ${command}`],
    ending: [],
    spinner: () => ['  🌒 · Tip: warm the pot'],
    box: (draft, width) => [...boxed([`> ${draft}▮`], width - 2, ' '), '    context: 1% (1.2k/256k)'],
    options: ['Approve once', 'Reject'],
    dialog: (command, options, selected, width) => [
      ...[` ${line(width - 2)}`, '   ▶ Run this command?', '', `   $ ${command}`, ''],
      ...menu(options, selected, '▶', '   '),
      ...['', '   ↑/↓ select · ↵ confirm', ` ${line(width - 2)}`, '    context: 1% (1.2k/256k)▮'],
    ],
    exitText: [' To resume this session: kimi -r session_1234'],
  },
  copilot: {
    alternate: true,
    title: () => 'Tea timer - GitHub Copilot',
    banner: () => ['  ╭─╮╭─╮', '  ╰─╯╰─╯  Copilot v1.0.102 uses AI.', '', ' ● Tip: /tea'],
    prompt: [' ❯ ', 5],
    reply: [' ● ', 5],
    tool: (command) => [` ● \x1b[1mBrew \x1b[22m${command}`],
    refused: (command) => [' ✗ \x1b[1mShell \x1b[22mOperation aborted by user', `   ${command}`],
    ending: [],
    spinner: () => [],
    box: (draft, width, state) => [
      ...[' ~/tea', line(width), `❯ ${draft}▮`, line(width)],
      state === 'running' ? ' ◎ Working esc esc interrupt' : ' ← open sidebar · / commands · ? help',
    ],
    options: ['Yes', 'No, and tell Copilot what to do'],
    dialog: (command, options, selected, width) => {
      const rows = [...boxed([command], width - 4), '', 'Do you want to run this command?', ''];
      const hint = ['', '↑/↓ to navigate · enter to select▮'];
      return boxed([...rows, ...menu(options, selected, '❯', ''), ...hint], width);
    },
    exitText: ['   ▔▔▔▔    Resume     copilot --resume=1234'],
  },
  pi: {
    alternate: true,
    title: () => 'π - tea',
    banner: () => [' ▀▀█  v1.11.0'],
    prompt: [' ', 2, (rows) => ['', ...rows, '']],
    reply: [' ', 2],
    tool: (command) => ['', ` \x1b[1m$ ${command}\x1b[22m`, '', ' brewed', ''],
    refused: (command) => ['', ` \x1b[1m$ ${command}\x1b[22m`, '', ' Blocked by user', ''],
    ending: [],
    spinner: () => [],
    box: (draft, width, state) => [
      state === 'running' ? `── ⠹ Working ${line(width - 13)}` : line(width),
      ...[`${draft}▮`, line(width), '~/tea', '0.8%/128k (auto)      scripted'],
    ],
    options: ['Yes', 'No'],
    dialog: (command, options, selected, width) => [
      ...[line(width), '', ` Allow ${command}?`, ''],
      ...options.map((label, index) => ` ${index === selected ? '→' : ' '} ${label}`),
      ...['', ' ↑↓ navigate  enter select', '', line(width), '~/tea', '0.8%/128k (auto)      scripted▮'],
    ],
    exitText: ['To resume this session:', 'pi --session 1234'],
  },
};
