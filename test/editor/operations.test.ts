import { describe, expect, test } from 'vitest';
import { bash, conversation, failing, image, numbered, read, text, write } from './support/conversation.ts';
import { blocksOf, expectHistoryKept, expectSafeClean } from './support/invariants.ts';
import { clean } from './support/plans.ts';

const using = (...tools) =>
  conversation()
    .use(...tools)
    .end();
const found = (chat, operation, limits) => clean(chat, operation, limits).operations[0].count;

describe('progress, snapshots and sidechains', () => {
  test('save bytes but no tokens, and an entry that loses its whole ancestry becomes a root', () => {
    const chat = conversation();
    Object.assign(chat, { lines: [], tip: null }).progress().snapshot().end();
    const cleaned = clean(chat);
    expect(cleaned.records[0]).toMatchObject({ type: 'user', parentUuid: null });
    expect(cleaned.saving).toEqual({ bytes: chat.bytes.length - cleaned.bytes.length, tokens: 0 });
  });

  test('the last uuid stays for the next line to cite, and so does what a compaction names', () => {
    const chat = conversation().progress();
    const cited = chat.tip;
    expect(found(chat.progress().reply('Hi').compact([cited]).end().progress(), 'progress')).toBe(1);
  });

  test('a compaction that followed a removed entry follows its ancestor', () => {
    const { records } = clean(conversation().progress().compact().end());
    expect(records[1].logicalParentUuid).toBe(records[0].uuid);
  });

  test('a sidechain call that the main chain answers stays', () => {
    const chat = using(bash('ls'));
    chat.lines[1] = chat.lines[1].replace('"isSidechain":false', '"isSidechain":true');
    expect(found(chat, 'sidechains')).toBe(0);
  });
});

test('an entry that followed removed parallel calls of two replies keeps the rest of both in reach', () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((name) => read(name));
  const chat = conversation()
    .parallel([a, b], { order: [1, 0] })
    .parallel([c, d], { order: [1, 0] });
  chat.raw(chat.lines.at(-3)).use(a, c).end();
  const cleaned = clean(chat, 'reads');
  expect(cleaned.entries_removed).toBe(4);
  expectHistoryKept(chat.bytes, cleaned.bytes);
});

describe('tangents', () => {
  test.for([
    ['a read elsewhere', read('/srv/other/a.js'), 1],
    ['a relative path that leaves the project', read('../other/a.js'), 1],
    ['a folder whose name begins the same', read('/srv/shop2/a.js'), 1],
    ['a quoted path in a command', bash('cat "/srv/other/a.js" 2>/dev/null'), 1],
    ['a relative path inside', read('src/../a.js'), 0],
    ['a system path in a command', bash('cat /etc/hosts'), 0],
    ['a command that also names the project', bash('diff /srv/other/a /srv/shop/a'), 0],
    ['a write elsewhere', write('/srv/other/a.js'), 0],
    ['a command that writes elsewhere', bash('echo x >> /srv/other/log'), 0],
  ])('%s', ([, tool, count]) => {
    expect(found(using(tool), 'tangents')).toBe(count);
  });

  test('calls in a row are one tangent', () => {
    expect(found(using(read('/a/1'), read('/a/2'), read('a.js'), read('/a/3')), 'tangents')).toBe(2);
  });

  test.for(['/srv/shop/src', '/srv/next'])('moving to %s does not turn the earlier work into a tangent', (cwd) => {
    const chat = Object.assign(conversation().use(read('/srv/shop/a.js')), { cwd });
    expect(found(chat.use(read(`${cwd}/b.js`)).end(), 'tangents')).toBe(0);
  });
});

describe('retries', () => {
  const suite = bash('npm test');
  const others = (count) => Array.from({ length: count }, (_, index) => bash(`echo ${index}`));
  const denied = { ...failing(suite), fields: { toolDenialKind: 'user-rejected' } };

  test.for([
    ['a failure and then the same command', [failing(suite), bash(' npm test ')], 1],
    ['a retry five messages on', [failing(suite), ...others(2), suite], 1],
    ['a retry seven messages on', [failing(suite), ...others(3), suite], 0],
    ['a hundred failures before a success', [...Array(100).fill(failing(suite)), suite], 100],
    ['another command', [failing(suite), bash('npm run build')], 0],
    ['a retry that fails too', [failing(suite), failing(suite)], 0],
    ['output that only mentions an error', [bash('npm test', 'error: none'), suite], 0],
    ['a call that the user refused', [denied, suite], 0],
    ['the same file spelled another way', [failing(read('./a.js')), read('/srv/shop/a.js')], 1],
    ['another file', [failing(write('a.js')), write('b.js')], 0],
  ])('%s', ([, tools, count]) => {
    expect(found(using(...tools), 'retries')).toBe(count);
  });
});

describe('reads', () => {
  const returning = (numLines) => ({
    fields: { toolUseResult: { file: { startLine: 1, numLines, totalLines: 900 } } },
  });
  const unchanged = { output: 'See above.', fields: { toolUseResult: { type: 'file_unchanged' } } };

  test.for([
    ['the same file twice', [read('a.js'), read('/srv/shop/a.js')], 1],
    ['a part and then the whole', [read('a.js', { offset: 5, limit: 5 }), read('a.js')], 1],
    ['the whole and then a part', [read('a.js'), read('a.js', { limit: 5 })], 0],
    ['a part beyond what a plain read returns', [read('a.js', { offset: 3000, limit: 5 }), read('a.js')], 0],
    ['a later read that was cut short', [read('a.js', returning(900)), read('a.js', returning(400))], 0],
    ['a write between', [read('a.js'), write('a.js'), read('a.js')], 0],
    ['a later read that failed', [read('a.js'), failing(read('a.js'))], 0],
    ['a later read that only points back', [read('a.js'), read('a.js', unchanged)], 0],
    ['one that points back in words', [read('a.js'), read('a.js', { output: 'File unchanged since last read.' })], 0],
    ['other pages of a PDF', [read('a.pdf', { pages: '1' }), read('a.pdf', { pages: '2' })], 0],
  ])('%s', ([, tools, count]) => {
    expect(found(using(...tools), 'reads')).toBe(count);
  });

  test('a read on an abandoned branch makes nothing stale', () => {
    const chat = conversation().use(read('a.js')).reply('Seen.');
    const { tip } = chat;
    Object.assign(chat.prompt('Again').use(read('a.js')), { tip });
    expect(found(chat.end(), 'reads')).toBe(0);
  });

  test('only the stale blocks leave an entry that holds several', () => {
    const tools = ['a', 'b', 'c'].map((name) => read(name, { output: name.repeat(400) }));
    const chat = conversation()
      .batch(tools, [text('Reading.')])
      .use(tools[0], tools[2])
      .end();
    const cleaned = clean(chat, 'reads');
    expect(cleaned.inputs.map(({ file_path }) => file_path)).toEqual(['b', 'a', 'c']);
    expect(cleaned).toMatchObject({ entries_removed: 0, entries_changed: 2, saving: { tokens: 210 } });
    expectSafeClean(chat.bytes, cleaned.bytes);
  });
});

test("images become a PNG in prompts, in results and in the result's copy", () => {
  const fields = { toolUseResult: { file: { base64: image().source.data, type: 'image/jpeg' } } };
  const cleaned = clean(
    conversation([image(7500), text('Look')])
      .use(read('a.jpg', { output: [image()], fields }))
      .end(),
  );
  const { source } = blocksOf(cleaned.records, 'image')[0];
  expect(source.media_type).toBe('image/png');
  expect(Buffer.from(source.data, 'base64').toString('latin1', 1, 4)).toBe('PNG');
  expect(cleaned.outputs[0][0].source).toEqual(source);
  expect(cleaned.records[2].toolUseResult.file).toEqual({ base64: source.data, type: 'image/png' });
  expect(cleaned.saving.tokens).toBe(15);
});

describe('separators', () => {
  const [box, dashes] = ['═'.repeat(20), '-'.repeat(40)];

  test.for([
    [`a\n  ${box} \nb\n${dashes}`, 'a\nb'],
    [`a\n${box.slice(1)}\n${dashes.slice(1)}\n${box} b`],
    [`\`\`\`\n${box}\n\`\`\`\n${box}`, `\`\`\`\n${box}\n\`\`\``],
    [`\`\`\`\`md\n\`\`\`\n${box}\n\`\`\`\``],
    [`~~~\n${dashes}`],
    [`${box}\n`],
  ])('%j', ([words, expected = words]) => {
    expect(clean(conversation().reply(words).end(), 'separators').texts[1]).toBe(expected);
  });

  test('stay in prompts and in the latest reply', () => {
    expect(found(conversation(`a\n${box}`).reply(`b\n${box}`), 'separators')).toBe(0);
  });
});

describe('outputs', () => {
  test('keep their ends around a marker, and so does the copy that Claude Code draws', () => {
    const stdout = `${numbered(200)}\n`;
    const cleaned = clean(using({ ...bash('make', stdout), fields: { toolUseResult: { stdout } } }), 'outputs', {
      keepLines: 2,
    });
    const lines = stdout.split('\n');
    const expected = [...lines.slice(0, 2), '[… 196 lines removed by panelog …]', ...lines.slice(-3)].join('\n');
    expect([cleaned.outputs[0], cleaned.records[2].toolUseResult.stdout]).toEqual([expected, expected]);
  });

  test.for([
    ['22 lines', bash('make', numbered(22, 200)), 1],
    ['21 lines', bash('make', numbered(21, 200)), 0],
    ['under the threshold', bash('make', numbered(99)), 0],
    ['over it in bytes though not in characters', bash('make', '日本語日本語日本語\n'.repeat(200)), 1],
    ['not from a shell', read('a.js', { output: numbered(500) }), 0],
  ])('%s', ([, tool, count]) => {
    expect(found(using(tool), 'outputs')).toBe(count);
  });

  test('each text of a result is treated on its own, and a huge line is cut between characters', () => {
    const [[huge, short]] = clean(using(bash('make', [text(`a${'😀'.repeat(9000)}z`), text('short')]))).outputs;
    expect(huge.text).toMatch(/^a(😀){255}\[… 33960 bytes removed by panelog …\](😀){255}z$/u);
    expect(short.text).toBe('short');
  });
});
