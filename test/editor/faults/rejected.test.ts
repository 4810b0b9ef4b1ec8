import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../support/random.ts';
import { expectAcceptable } from '../support/api-rules.ts';
import { bash, conversation, text, thinking } from '../support/conversation.ts';
import { generate } from '../support/generate.ts';
import { blocksOf, expectSound, loaded } from '../support/invariants.ts';
import { attachedPdf, pdf, picture, png } from '../support/media.ts';
import { repair } from '../support/plans.ts';
import { call, exchange, ICON, REJECTED, result, SCREENSHOT, screenshots, shown } from '../support/rejected.ts';

const kindsIn = ({ faults }) => [...new Set(faults.map(({ kind }) => kind))];

function requestFor({ bytes }) {
  const records = `${bytes}`.trim().split('\n').map(JSON.parse);
  const queued = records.flatMap(({ attachment }) => (attachment ? { role: 'user', content: attachment.prompt } : []));
  return [...loaded(records).map(({ message }) => message), ...queued];
}

function mended(chat, kind) {
  const repaired = repair(chat);
  expect(kindsIn(repaired)).toEqual([kind]);
  expect(repair(repaired).faults).toEqual([]);
  return repaired;
}

test.for(REJECTED)('%s: mends %s', ([kind, _, make]) => {
  const chat = make().end();
  expect(() => expectAcceptable(requestFor(chat))).toThrow();
  const repaired = mended(chat, kind);
  expectAcceptable(requestFor(repaired));
  expectSound(repaired.bytes);
  expect(repaired.texts).toEqual(expect.arrayContaining(['Fix the cart', 'Fixed.', 'Thanks', 'You are welcome.']));
});

test.for(Array.from({ length: 20 }, (_, index) => index + 1))('mends many faults at once (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const chat = conversation();
  for (let turn = 0; turn < 6; turn++) {
    for (const line of random.pick(REJECTED)[2]().lines) {
      const { type, message, attachment } = JSON.parse(line);
      chat.entry(type, { attachment, message: message && { ...message, id: message.id && `${message.id}_${turn}` } });
    }
  }
  const repaired = repair(chat.end());
  expectAcceptable(requestFor(repaired));
  expect(repair(repaired).faults).toEqual([]);
  expect(repaired.texts.filter((words) => words === 'Fix the cart')).toHaveLength(7);
});

describe('what stays', () => {
  test('the newest screenshots, with room for more', () => {
    const { outputs } = mended(screenshots(21), 'image_dimensions');
    expect(outputs.map(([{ type }]) => type)).toEqual([...Array(6).fill('text'), ...Array(15).fill('image')]);
    expect(outputs[0][0].text).toContain('an image of 1170×2532 px');
  });

  test('every small image beside a large one', () => {
    const { records } = mended(shown(...Array(30).fill(ICON), SCREENSHOT), 'image_dimensions');
    expect(blocksOf(records, 'image')).toEqual(Array(30).fill(ICON));
  });

  test('the newest images of a request that is too large', () => {
    const { records } = mended(shown(...Array(7).fill(picture(png(9, 9, 3_700_000)))), 'request_too_large');
    expect(records[0].message.content.map(({ type }) => type).join()).toMatch(/^(text,){2}(image,){5}text$/);
  });

  test('every other byte of a line with half a pair', () => {
    const chat = conversation('\ud83d 😀 \\ud83d \\\ude00').reply('Fixed.');
    chat.lines[0] = chat.lines[0].replace('😀', '\\uD83D\\uDE00');
    const expected = `${chat.bytes}`.replace('"\\ud83d', '"\\ufffd').replace('\\ude00', '\\ufffd');
    expect(`${mended(chat, 'lone_surrogate').bytes}`).toBe(expected);
  });

  test('each result with its own call, when calls share an id', () => {
    const chat = conversation()
      .reply([call('a'), call('a')])
      .user([result('a', 'one'), result('a', 'two')]);
    const repaired = mended(chat.reply([call('a')]).user([result('a', 'three')]), 'duplicate_tool_id');
    expect(repaired.outputs).toEqual(['one', 'two', 'three']);
    expectAcceptable(requestFor(repaired));
  });

  test('the summary, when a compaction parts a result from its call', () => {
    const chat = conversation()
      .reply([call('a')])
      .compact()
      .user([result('a')])
      .end();
    expect(mended(chat, 'misplaced_result').texts).toContain('Summary of the conversation so far.');
  });
});

describe('a file that was named with @', () => {
  const image = (bytes, type = 'image/png') => ({ type: 'image', file: { base64: bytes.toString('base64'), type } });
  const attach = (chat, content) =>
    chat.entry('attachment', { attachment: { type: 'file', filename: '/srv/shop/shot', content } }).end();
  const attachedIn = ({ records }) => records.find(({ attachment }) => attachment).attachment.content;

  test.for([
    ['image_dimensions', image(png(400, 9000))],
    ['oversized_image', image(png(9, 9, 4_000_000))],
    ['unreadable_image', image(Buffer.from('<html>'))],
    ['too_many_pages', { type: 'pdf', file: { base64: Buffer.from(pdf(101)).toString('base64') } }],
  ])('becomes a note: %s', ([kind, content]) => {
    expect(attachedIn(mended(attach(conversation(), content), kind))).toMatchObject({
      type: 'text',
      file: { filePath: '/srv/shop/shot', content: expect.stringContaining('Removed because') },
    });
  });

  test('is no fault when it was stored without its data', () => {
    expect(repair(attach(conversation(), { type: 'pdf', file: { base64: '' } })).faults).toEqual([]);
  });

  test('gets its true label', () => {
    const repaired = mended(attach(conversation(), image(png(9, 9), 'image/gif')), 'media_type_mismatch');
    expect(attachedIn(repaired)).toEqual(image(png(9, 9)));
  });

  test('counts among the images, and stays if it is sound', () => {
    expect(repair(attach(screenshots(19), image(png(9, 9)))).faults).toEqual([]);
    expect(attachedIn(mended(attach(screenshots(20), image(png(9, 9))), 'image_dimensions')).type).toBe('image');
  });
});

describe('a recorded error', () => {
  const failing = (chat, error) =>
    chat.entry('assistant', {
      isApiErrorMessage: true,
      message: { id: 'own', model: '<synthetic>', role: 'assistant', content: [text(`API Error: 400 ${error}`)] },
    });
  const thought = () =>
    conversation()
      .reply([thinking('Hmm.'), text('Fixed.')])
      .prompt('More');
  const served = (tool, fields) =>
    conversation()
      .reply([
        call('srvtoolu_1', { type: 'server_tool_use' }),
        result('srvtoolu_1', 'sealed', { type: `${tool}_tool_result` }),
        { ...text('Fixed.'), ...fields },
      ])
      .prompt('More');
  const loadedTool = () =>
    exchange(call('a'), result('a', [{ type: 'tool_reference', tool_name: 'gone' }])).prompt('More');

  test.for([
    ['messages.1.content.0: Invalid `signature` in `thinking` block', thought, 'invalid_thinking', 'Hmm.'],
    [
      '`thinking` or `redacted_thinking` blocks in the latest assistant message cannot be modified',
      thought,
      'invalid_thinking',
      'Hmm.',
    ],
    ['Could not process image', () => shown(ICON).prompt([SCREENSHOT]), 'unreadable_image', SCREENSHOT.source.data],
    [
      'The PDF specified was not valid.',
      () => shown(ICON).prompt([attachedPdf(pdf(1))]),
      'unreadable_pdf',
      '"document"',
    ],
    [
      "messages.0.content.0: Input tag 'audio' found using 'type'",
      () => shown({ type: 'audio' }).prompt('More'),
      'invalid_block',
      '"audio"',
    ],
    ["Tool reference 'gone' not found in available tools", loadedTool, 'invalid_block', 'tool_reference'],
    [
      'A maximum of 4 blocks with cache_control may be provided. Found 5.',
      () => shown({ ...text('Notes'), cache_control: { type: 'ephemeral' } }),
      'invalid_block',
      'ephemeral',
    ],
    ['reasoning `encrypted_content` was not issued to this caller', thought, 'invalid_thinking', 'Hmm.'],
    ['Advisor tool result content could not be processed', () => served('advisor'), 'invalid_block', 'srvtoolu'],
    [
      'Invalid `encrypted_stdout` in `encrypted_code_execution_result` block',
      () => served('bash_code_execution'),
      'invalid_block',
      'srvtoolu',
    ],
    [
      'messages.1.content.1: Invalid `encrypted_content` in `search_result` block',
      () => served('web_search', { citations: [{ encrypted_index: 'sealed' }] }),
      'invalid_block',
      'sealed',
    ],
    [
      'messages.1.content.0.tool_use.caller: Extra inputs are not permitted',
      () => exchange(call('a', { caller: { type: 'direct' } }), result('a')),
      'invalid_block',
      '"caller"',
    ],
    [
      'messages.2.content.0.tool_result.content.0.text.annotations: Extra inputs are not permitted',
      () => exchange(call('a'), result('a', [{ annotations: null, ...text('Rows') }])),
      'invalid_block',
      '"annotations"',
    ],
    [
      'messages.1.content.0.thinking.cache_control: Extra inputs are not permitted',
      () => conversation().reply([{ ...thinking('Hmm.'), cache_control: { type: 'ephemeral' } }, text('Fixed.')]),
      'invalid_thinking',
      'Hmm.',
    ],
    [
      'diagnostics.previous_message_id: must be the `id` from a prior response',
      thought,
      'synthetic_reply',
      'synthetic',
    ],
  ])('%s', ([error, make, kind, culprit]) => {
    expect(repair(make()).faults).toEqual([]);
    const { bytes } = mended(failing(make(), error), kind);
    expect(`${bytes}`).not.toContain(culprit);
    expect(`${bytes}`.includes(ICON.source.data)).toBe(`${make().bytes}`.includes(ICON.source.data));
    expect(repair(failing(make(), error).end()).faults).toEqual([]);
  });

  test('takes no sound image once the broken one is found', () => {
    const chat = failing(conversation([ICON, picture('<html>')]), 'Could not process image');
    expect(blocksOf(mended(chat, 'unreadable_image').records, 'image')).toEqual([ICON]);
  });
});

describe('no fault is found in', () => {
  const fromModel = (chat, fields) =>
    chat.entry('assistant', { message: { role: 'assistant', content: [text('Hi')], ...fields } });
  const search = [
    call('srvtoolu_1', { type: 'server_tool_use' }),
    result('srvtoolu_1', [], { type: 'web_search_tool_result' }),
  ];

  test.for([
    ['20 screenshots', () => screenshots(20)],
    [
      'images at the limits',
      () =>
        shown(picture(png(8000, 8000)))
          .compact()
          .prompt(Array(100).fill(picture(png(2000, 2000)))),
    ],
    [
      '101 images in a large context',
      () => fromModel(shown(...Array(101).fill(ICON)), { usage: { input_tokens: 300_000 } }),
    ],
    ['100 pages', () => shown(attachedPdf(pdf(100)))],
    ['screenshots before a compaction', () => screenshots(25).compact()],
    ['a branch that was rewound', () => Object.assign(shown(picture('<html>'), text('')), { tip: null })],
    ['blank lines that open a reply', () => conversation().parallel([bash('ls')], { lead: [text('\n\n')] })],
    ['empty and blank output', () => conversation().use(bash('true', ''), bash('echo', [text('\n')]))],
    [
      'half a pair that is never sent',
      () => conversation().use({ ...bash('ls'), fields: { toolUseResult: '\ud83d' } }),
    ],
    ['signed thinking with no words', () => conversation().reply([thinking(''), text('Fixed.')])],
    ['a whole search, and a new type of block', () => conversation().reply([...search, { type: 'novelty' }])],
  ])('%s', ([_, make]) => {
    expect(repair(make().end()).faults).toEqual([]);
  });

  test("another provider's unsigned thinking, while that provider replies", () => {
    const chat = fromModel(conversation(), { model: 'other-1', content: [{ type: 'thinking', thinking: 'Hmm.' }] });
    expect(repair(chat).faults).toEqual([]);
    mended(fromModel(chat.prompt('More'), { model: 'claude-opus-4-5' }), 'invalid_thinking');
  });

  test('generated conversations, but for their odd lines', () => {
    for (let seed = 1; seed <= 40; seed++) {
      expect(repair(generate(seed)).faults.filter(({ kind }) => kind !== 'malformed')).toEqual([]);
    }
  });
});
