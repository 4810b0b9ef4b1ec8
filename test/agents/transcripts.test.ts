import { appendFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { seededRandom } from '../support/random.ts';
import { START, STORY } from './stores/story.ts';
import { linesOf, opened, readerOf } from './support.ts';

const IN_LINES = AGENT_NAMES.filter((agent) => agent !== 'opencode');
const TOLD = [
  'prompt: Why is the kettle slow?\n沸くのが遅い 🫖',
  'reply: I will **time** it.',
  'tool: $ sh boil.sh',
  'tool: Edit kettle.js',
  'question: Which tea?',
  'answer: Sencha',
  'reply: It boils in a minute now.',
  'prompt: Thanks',
];

/** The story many times over, with enough padding that reading it takes several spans. */
function longStory(seed) {
  const random = seededRandom(seed);
  const pad = (beat) => (beat.shell ? { ...beat, output: 'steam\n'.repeat(random.int(1, 9000)) } : beat);
  return Array.from({ length: 30 }, () => STORY.map(pad)).flat();
}

describe.each(AGENT_NAMES)('%s', (agent) => {
  test('a conversation reads as what happened, at its true times, and nothing injected', async () => {
    const entries = await opened(agent).transcript.tail(100);

    expect(linesOf(entries)).toEqual(TOLD);
    expect(entries.map(({ ts }) => (ts - START) / 1000).toSpliced(5, 1)).toEqual([2, 3, 4, 5, 6, 7, 9]);
    expect(entries[2].meta).toMatchObject({ exit_code: 3, lines: 2, preview: 'warming\ntoo slow' });
    expect(entries[3].file).toEqual({ path: 'kettle.js', added: 2, removed: 1 });
    expect(entries[4].meta).toEqual({ options: ['Assam', 'Sencha'] });
    expect(entries.filter(({ meta }) => meta?.running)).toEqual([]);
    for (const { id } of entries) expect(id).toMatch(/^\w+$/);
    for (const { position } of entries) expect(position).toMatch(RegExp(`^[\\da-f]{${entries[0].position.length}}$`));
  });

  test('an entry opens to its whole text, output or diff, also in a reader that has not seen it', async () => {
    const essay = `\x1b[31mred\n${'Long. '.repeat(500)}End`;
    const { conversation, transcript } = opened(agent, { beats: [...STORY, { reply: essay }] });
    const entries = await transcript.tail(100);

    expect(entries.at(-1).text).toMatch(/^red\n.{495}…$/);
    for (const reader of [transcript, readerOf(conversation)]) {
      expect(await reader.open(entries.at(-1).id)).toMatchObject({ body: essay, body_format: 'markdown' });
      expect(await reader.open(entries[2].id)).toMatchObject({ body: 'warming\ntoo slow', body_format: 'text' });
      const edit = await reader.open(entries[3].id);
      expect(edit.body).toMatch(/^@@.*\n-watts = 200\n\+watts = 2000\n\+lid = true$/);
      expect(edit.body_format).toBe('diff');
      expect(await reader.open('missing')).toBeNull();
    }
  });

  test('pages join up to the whole conversation, each entry once', async () => {
    const { transcript } = opened(agent, { beats: longStory(1) });
    const whole = await transcript.tail(1000);
    expect(linesOf(whole)).toEqual(Array(30).fill(TOLD).flat());
    expect(new Set(whole.map(({ id }) => id)).size).toBe(whole.length);

    let paged = await transcript.tail(5);
    for (let page = paged; page.length > 0; paged = [...page, ...paged]) {
      page = await transcript.before(paged[0].position, 17);
    }
    expect(paged).toEqual(whole);
    const prompts = await transcript.select(41, ({ kind }) => kind === 'prompt');
    expect(prompts).toMatchObject(whole.filter(({ kind }) => kind === 'prompt').slice(-41));
  });

  test('following gives only what is new', async () => {
    const { conversation, transcript } = opened(agent, { beats: STORY.slice(0, 3) });
    await transcript.tail(100);
    expect(await transcript.advance()).toEqual([]);
    conversation.tell(...STORY.slice(3));
    expect(linesOf(await transcript.advance())).toEqual(TOLD.slice(2));
    expect(await transcript.advance()).toEqual([]);
  });
});

describe.each(IN_LINES)('the file of %s', (agent) => {
  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a BOM', (text) => `\ufeff${text}`],
    ['blank lines', (text) => `\n${text.replaceAll('\n', '\n \n\n')}`],
    ['a torn last line', (text) => `${text}{"type":"user","mess`],
    ['no last newline', (text) => text.trimEnd()],
    ['unknown records', (text) => `${text}42\nnull\n[1]\n"x"\nnot json\n{"type":"user","message":7,"payload":7}\n`],
  ])('reads the same with %s', async (_, change) => {
    const { path, transcript } = opened(agent);
    writeFileSync(path, change(readFileSync(path, 'utf8')));
    expect(linesOf(await transcript.tail(100))).toEqual(TOLD);
  });

  test('gives the same entries wherever its writes are split', async () => {
    const { path, transcript } = opened(agent, { beats: [...STORY, ...STORY] });
    const whole = await transcript.tail(100);
    const bytes = readFileSync(path);
    const random = seededRandom(2);
    rmSync(path);
    expect(await transcript.tail(100)).toEqual([]);

    const followed = new Map();
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = start + random.int(1, 150);
      appendFileSync(path, bytes.subarray(start, end));
      for (const entry of await transcript.advance()) followed.set(entry.id, entry);
    }
    expect([...followed.values()]).toEqual(whole);
  });

  test('survives damage anywhere', async () => {
    const { path, transcript } = opened(agent);
    const text = readFileSync(path, 'utf8');
    const values = [...text.matchAll(/(?<=":)("(?:[^"\\]|\\.)*"|\d+|\{[^{}]*\}|\[[^[\]]*\])/g)];
    const random = seededRandom(3);
    for (let round = 0; round < 150; round++) {
      const { index, 0: value } = random.pick(values);
      const wrong = random.pick(['null', '7', '"x"', '[]', '{}', '[null]', 'true']);
      writeFileSync(path, text.slice(0, index) + wrong + text.slice(index + value.length));
      const entries = await transcript.tail(100);
      expect(entries.length).toBeGreaterThanOrEqual(TOLD.length - 2);
      for (const entry of entries) expect(entry.text).toBeTypeOf('string');
    }
  });

  test('with a line too long to hold still gives its entry', async () => {
    const output = `first\n${'é"\\\u0001'.repeat(300_000)}\nlast`;
    const { transcript } = opened(agent, { beats: [{ prompt: 'Flood' }, { shell: 'flood', output, exit: 0 }] });
    const [, flood] = await transcript.tail(10);
    expect(flood.text).toBe('$ flood');
    expect(flood.meta.running).toBeUndefined();
    expect((await transcript.open(flood.id)).body === output).toBe(true);
  });
});

test.each([
  ['replaced', (path, text) => [writeFileSync(`${path}.new`, text), renameSync(`${path}.new`, path)]],
  ['rewritten in place', (path, text) => writeFileSync(path, `${text}${'\n'.repeat(5000)}`)],
])('a transcript that is %s says so, and its entries keep their ids', async (_, rewrite) => {
  const { path, transcript } = opened('claude');
  const before = await transcript.tail(100);
  rewrite(path, readFileSync(path, 'utf8').replace(/.*"(isMeta|thinking)".*\n/g, ''));

  expect(await transcript.advance()).toBe('rewritten');
  expect((await transcript.open(before[2].id)).body).toBe('warming\ntoo slow');
  expect((await transcript.tail(100)).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
});
