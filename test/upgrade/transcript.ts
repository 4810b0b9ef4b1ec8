const stamp = (record, index) => ({
  uuid: `00000000-0000-4000-8000-00000000000${index}`,
  parentUuid: index === 0 ? null : `00000000-0000-4000-8000-00000000000${index - 1}`,
  sessionId: '11111111-1111-4111-8111-111111111111',
  timestamp: `2026-01-01T10:00:0${index}.000Z`,
  cwd: '/home/dev/app',
  ...record,
});
const says = (role, content) => ({ type: role, message: { role, content } });

/** A Claude Code conversation with one output that is worth shortening. */
export const TRANSCRIPT = [
  says('user', 'Count to 60'),
  says('assistant', [{ type: 'tool_use', id: 'toolu_1', name: 'Bash', input: { command: 'count' } }]),
  says('user', [
    {
      type: 'tool_result',
      tool_use_id: 'toolu_1',
      content: Array.from({ length: 60 }, (_, n) => `number ${n}`).join('\n'),
    },
  ]),
  says('assistant', [{ type: 'text', text: 'Done.' }]),
  says('user', 'Thanks'),
  says('assistant', [{ type: 'text', text: 'You are welcome.' }]),
  says('user', 'Goodbye'),
  says('assistant', [{ type: 'text', text: 'Goodbye.' }]),
]
  .map((record, index) => `${JSON.stringify(stamp(record, index))}\n`)
  .join('');

export const SHORTEN = ['--only', 'outputs', '--threshold', '300', '--keep-lines', '2'];
