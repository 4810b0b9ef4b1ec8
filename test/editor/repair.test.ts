import { describe, expect, test } from 'vitest';
import { ParsedTranscript } from '../../src/editor/model/transcript.ts';
import { diagnose } from '../../src/editor/repair.ts';
import { bash, Conversation, conversation, image, read, text } from './support/conversation.ts';
import { blocksOf, expectSound, loaded } from './support/invariants.ts';
import { remove, repair } from './support/plans.ts';

const TWO_TURNS = ['Fix the cart', 'Fixed.', 'Thanks', 'You are welcome.'];

function expectMended(chat, kinds, texts = TWO_TURNS) {
  const repaired = repair(chat);
  expect(repaired.faults.map(({ kind }) => kind)).toEqual(kinds);
  expect(blocksOf(loaded(repaired.records), 'text').map((block) => block.text)).toEqual(texts);
  expectSound(repaired.bytes);
  expect(repair(repaired).faults).toEqual([]);
  return repaired;
}

describe('repair', () => {
  test('finds nothing in a sound conversation with a fork and a compaction', () => {
    expect(
      repair(
        conversation()
          .parallel([read('a'), read('b')])
          .compact()
          .end(),
      ).faults,
    ).toEqual([]);
  });

  test('removes an empty reply and keeps the prompt before it', () => {
    expectMended(conversation().reply([]).reply('Fixed.').end(), ['filter_block']);
  });

  test('replaces an image that is too large, and relabels one of another type', () => {
    const images = [image(5 * 1024 * 1024 + 4), image(400, { magic: 'RIFF....WEBP' }), image()];
    const chat = conversation([...images, text('Fix the cart')])
      .reply('Fixed.')
      .end();
    const { records } = expectMended(chat, ['oversized_image', 'media_type_mismatch']);
    const sources = blocksOf(records, 'image').map(({ source }) => `${source.media_type} ${source.data.length}`);
    expect(sources).toEqual(['image/png 92', 'image/webp 400', 'image/jpeg 4000']);
  });

  test('takes only the orphaned result out of an entry', () => {
    const orphan = { type: 'tool_result', tool_use_id: 'toolu_gone', content: 'x' };
    expectMended(
      conversation([orphan, text('Fix the cart')])
        .reply('Fixed.')
        .end(),
      ['orphaned_result'],
    );
  });

  test('removes an unanswered call, which is no fault while its agent may yet answer it', () => {
    const chat = conversation().reply([text('Fixed.'), { type: 'tool_use', id: 'toolu_x', name: 'Bash', input: {} }]);
    expect(diagnose(ParsedTranscript.read(chat.bytes), true)).toEqual([]);
    expectMended(chat.end(), ['unanswered_call']);
  });

  test('attaches an entry whose parent is missing to the one before, so no history is stranded', () => {
    expectMended(Object.assign(conversation().reply('Fixed.'), { tip: 'lost' }).end(), ['chain_missing_parent']);
  });

  test('does not bring back an abandoned branch that shares the missing parent', () => {
    const chat = Object.assign(conversation().reply('Fixed.'), { tip: 'lost' }).prompt('Rewound');
    expectMended(Object.assign(chat, { tip: 'lost' }).end(), ['chain_missing_parent', 'chain_missing_parent']);
  });

  test('breaks a cycle', () => {
    const chat = conversation().reply('Fixed.').end();
    chat.lines[0] = chat.lines[0].replace('null', `"${chat.tip}"`);
    expectMended(chat, ['chain_cycle']);
  });

  test('removes the replies that a conversation opens with', () => {
    expectMended(new Conversation().use(bash('ls')).reply('Hello').end(), ['chain_bad_start'], TWO_TURNS.slice(2));
  });

  test('attaches an opening reply to the history that it was cut off from', () => {
    expectMended(Object.assign(conversation(), { tip: null }).reply('Fixed.').end(), ['chain_bad_start']);
  });

  test('leaves a conversation that has nothing but replies', () => {
    expect(repair(new Conversation().reply('Hello'))).toMatchObject({ faults: [{ fix: null }], entries_removed: 0 });
  });

  test('saves the entry that was appended to a torn line', () => {
    const chat = conversation().reply('Fixed.').end();
    chat.lines[2] = `{"parentUuid":"abc","message":{"content":"torn${chat.lines[2]}`;
    expectMended(chat.raw('not json'), ['malformed', 'malformed']);
  });

  test('removes a repeated entry, and renames one that only shares a uuid', () => {
    const chat = conversation();
    const first = chat.tip;
    chat.raw(chat.lines[0]).reply('Fixed.').user('Thanks', { uuid: first });
    expectMended(Object.assign(chat, { tip: first }).reply('You are welcome.'), ['duplicate_uuid', 'duplicate_uuid']);
  });
});

describe('delete', () => {
  const chat = conversation().use(bash('ls')).reply('Fixed.').end();

  test.for(['2', '3', '2-3', JSON.parse(chat.lines[2]).uuid])('%s takes both halves of the call', (choice) => {
    const outcome = remove(chat, choice);
    expect(outcome).toMatchObject({ lines: [2, 3], texts: TWO_TURNS, parents_repaired: 1 });
    expectSound(outcome.bytes);
  });

  test.for([
    ['0', 'not within lines 1-6'],
    ['5-9', 'not within lines 1-6'],
    ['abc', 'No entry has the uuid "abc"'],
    ['1-6', 'leave no conversation'],
  ])('%s is refused', ([choice, message]) => {
    expect(() => remove(chat, choice)).toThrow(message);
  });

  test('ends in a cycle of removed entries', () => {
    const looped = conversation().reply('Fixed.');
    looped.lines[0] = looped.lines[0].replace('null', `"${looped.tip}"`);
    expect(remove(looped.end(), 1, 2).records[0].parentUuid).toBeNull();
  });
});
