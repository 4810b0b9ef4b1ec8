import { bash, conversation, read, text, thinking } from './conversation.ts';
import { attachedPdf, jpeg, pdf, picture, png } from './media.ts';

export const SCREENSHOT = picture(png(1170, 2532));
export const ICON = picture(png(16, 16));
export const call = (id, fields) => ({ type: 'tool_use', id, name: 'Bash', input: { command: 'ls' }, ...fields });
export const result = (tool_use_id, content = 'ok', fields) => ({
  type: 'tool_result',
  tool_use_id,
  content,
  ...fields,
});
export const shown = (...blocks) => conversation([...blocks, text('Fix the cart')]).reply('Fixed.');
export const exchange = (asked, answered) => conversation().reply([asked]).user([answered].flat()).reply('Fixed.');
export const screenshots = (count) =>
  conversation()
    .use(...Array(count).fill(read('shot.png', { output: [SCREENSHOT] })))
    .reply('Fixed.');
const queued = (prompt) => conversation().entry('attachment', { attachment: { type: 'queued_command', prompt } });
const replied = (...blocks) => conversation().reply([...blocks, text('Fixed.')]);
const whole = (chat) =>
  chat.entry('assistant', { message: { role: 'assistant', model: 'claude-opus', content: [text('Done.')] } });

/** Conversations that break one of the API's rules, each with the kind of fault that it has. */
export const REJECTED = [
  ['image_dimensions', '25 screenshots', () => screenshots(25)],
  ['image_dimensions', 'a tall image', () => shown(picture(png(400, 9000)))],
  ['image_dimensions', 'a wide JPEG, queued', () => queued([picture(jpeg(8001, 9), 'image/jpeg')]).reply('Fixed.')],
  ['too_many_images', '101 images', () => shown(...Array(101).fill(ICON))],
  ['unreadable_image', 'a page saved as a PNG', () => shown(picture('<html>Not found</html>'))],
  ['unreadable_image', 'an SVG', () => shown(picture('<svg/>', 'image/svg+xml'))],
  ['unreadable_image', 'an empty image', () => exchange(call('a'), result('a', [picture('')]))],
  ['unreadable_image', 'half a PNG', () => shown(picture(png(900, 900).subarray(0, 90)))],
  [
    'media_type_mismatch',
    'an image with no label',
    () => shown({ ...ICON, source: { ...ICON.source, media_type: undefined } }),
  ],
  ['unreadable_pdf', 'a page saved as a PDF', () => shown(attachedPdf('<html>'))],
  ['unreadable_pdf', 'an encrypted PDF', () => shown(attachedPdf(pdf(1, '/Encrypt 9 0 R')))],
  ['too_many_pages', 'two long PDFs', () => shown(attachedPdf(pdf(60)), attachedPdf(pdf(41)))],
  ['lone_surrogate', 'half an emoji in output', () => conversation().use(bash('cat', 'cut \ud83d')).reply('Fixed.')],
  ['lone_surrogate', 'half an emoji in input', () => exchange(call('a', { input: { '\ude00': 1 } }), result('a'))],
  ['lone_surrogate', 'half an emoji in thinking', () => replied(thinking('\ud83d'))],
  ['lone_surrogate', 'half an emoji, queued', () => queued('\ud83d').reply('Fixed.')],
  ['empty_text', 'an empty block in a reply', () => replied(text(''))],
  ['empty_text', 'an empty block in a prompt', () => shown(text(''))],
  ['empty_text', 'an empty block in a result', () => exchange(call('a'), result('a', [text('')]))],
  ['empty_text', 'a blank reply', () => replied().prompt('Well?').reply('\n\n')],
  ['empty_text', 'an empty prompt', () => replied().prompt('').reply('Yes?')],
  ['empty_text', 'a prompt with no blocks', () => replied().prompt([]).reply('Yes?')],
  ['empty_text', 'a prompt that is null', () => replied().prompt(null).reply('Yes?')],
  ['invalid_thinking', 'unsigned thinking', () => replied({ ...thinking('Hmm.'), signature: '' })],
  ['invalid_block', 'a block with no type', () => shown({ text: 'untyped' }, 'bare', null)],
  ['invalid_block', 'a call with no id', () => whole(replied(call(undefined)))],
  ['invalid_block', 'a result with no id', () => whole(replied().user([result(undefined)]))],
  [
    'invalid_block',
    "an image in MCP's shape",
    () => whole(exchange(call('a'), result('a', [{ type: 'image', data: '' }]))),
  ],
  ['invalid_block', 'thinking with no text', () => whole(replied({ ...thinking('Hmm.'), thinking: undefined }))],
  ['invalid_block', 'an image in a reply', () => replied(ICON)],
  ['invalid_block', 'an unanswered search', () => replied(call('srvtoolu_1', { type: 'server_tool_use' }))],
  [
    'invalid_block',
    'a search result alone',
    () => replied(result('srvtoolu_1', [], { type: 'web_search_tool_result' })),
  ],
  [
    'invalid_block',
    'a prompt between a search and its result',
    () =>
      replied(call('srvtoolu_2', { type: 'server_tool_use' }))
        .prompt('Well?')
        .reply([result('srvtoolu_2', [], { type: 'web_search_tool_result' }), text('Found.')]),
  ],
  ['invalid_call', 'a long tool name', () => exchange(call('a', { name: 'x '.repeat(101) }), result('a'))],
  ['invalid_call', 'input in a string', () => exchange(call('a', { input: '{"command":"ls"}' }), result('a'))],
  ['invalid_call', 'no input', () => exchange(call('a', { input: undefined }), result('a'))],
  ['invalid_result', 'an empty error', () => exchange(call('a'), result('a', '', { is_error: true }))],
  ['invalid_result', 'an error with an image', () => exchange(call('a'), result('a', [ICON], { is_error: true }))],
  ['invalid_result', 'an object for a result', () => exchange(call('a'), result('a', { rows: 1 }))],
  ['invalid_tool_id', "another provider's id", () => exchange(call('functions.Bash:0'), result('functions.Bash:0'))],
  ['duplicate_tool_id', 'two results', () => exchange(call('a'), [result('a'), result('a')])],
  [
    'duplicate_tool_id',
    'an id used again',
    () =>
      exchange(call('a'), result('a'))
        .prompt('Again')
        .reply([call('a')])
        .user([result('a')]),
  ],
  ['misplaced_result', 'text before a result', () => exchange(call('a'), [text('Look'), result('a')])],
  ['misplaced_result', 'a reply before a result', () => exchange(call('a'), text('Stop')).user([result('a')])],
];
