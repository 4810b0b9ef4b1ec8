import { readFileSync } from 'node:fs';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { markdownOf } from '../../src/cli/history/markdown.ts';
import { tableLines } from '../../src/cli/history/table.ts';
import { shellReportsPath, stateFolder } from '../../src/state/paths.ts';
import { textWidth } from '../../src/text/width.ts';
import { writeFile } from '../agents/stores/story.ts';
import { archived, archiveIn, temporaryArchive } from '../support/archive.ts';
import { seededRandom } from '../support/random.ts';
import { sandbox } from '../support/sandbox.ts';

const ts = new Date(2026, 2, 2, 14, 5).getTime();

describe.concurrent('with no daemon and no tmux', () => {
  async function filled({ onTestFinished }) {
    const box = sandbox({ onFinished: onTestFinished });
    const kept = archiveIn(stateFolder(box.socket, box.env));
    const refs = await kept.add([
      { text: 'make', body: 'a\nb', ts, cwd: box.home, meta: { exit_code: 0, duration_ms: 1200 } },
      { text: 'make', body: 'a\n\tNo rule', cwd: box.home, meta: { exit_code: 2 } },
    ]);
    return { ...kept, box, refs, say: async (...args) => (await box.panelog(args)).stdout };
  }

  test('history, show and export read the file', async (context) => {
    const { refs, say } = await filled(context);
    expect(await say('history', '--until', '2026-03-02')).toBe(`${refs[0]}\t2026-03-02 14:05\t~\tok\t1.2s\tmake`);
    expect(await say('history', 'no', 'RULE', '--cwd', '.')).toMatch(/\t~\texit 2\t-\tmake\tNo rule$/);
    expect(await say('show', '--pane', '%1')).toBe('a\n\tNo rule');
    expect(await say('show', refs[1], '--diff')).toBe(
      `--- ${refs[0]}\n+++ ${refs[1]}\n@@ -1,2 +1,2 @@\n a\n-b\n+\tNo rule`,
    );
    expect(await say('export')).toMatch(/^# History\n\n## `make`\n.*```text\na\nb\n```.*exit 2.*No rule\n```$/s);
  });

  test('forget erases from the file', async (context) => {
    const { box, refs, say } = await filled(context);
    expect(await say('forget', '--before', 'yesterday')).toBe('Forgot 1 event.');
    expect(await archived(box)).toMatchObject([{ ref: refs[1] }]);
  });

  test('forget erases the commands that shells reported and no daemon read', async (context) => {
    const { stateFolder: folder, say } = await filled(context);
    const paths = ['%1', '%11'].map((pane) => shellReportsPath(folder, 100, pane));
    const left = () => paths.map((path) => readFileSync(path, 'utf8'));
    for (const path of paths) writeFile(path, 'walrus');
    await say('forget', '%1');
    expect(left()).toEqual(['', 'walrus']);
    expect(await say('forget', '%11')).toBe('Forgot pane %11.');
    expect([await say('forget', '%11'), ...left()]).toEqual(['', '', '']);
    writeFile(paths[1], 'walrus');
    await say('forget', '--before', '1s');
    expect(left()).toEqual(['', '']);
  });

  test.for([
    [['history', '--since', 'last week'], 2, /--since must be a duration .* yesterday/],
    [['export', '--kind', 'shell'], 2, /--kind must be one of command, output/],
    [['forget', '--before', ''], 2, /--before must be/],
    [['forget', '--before', '3M'], 2, /--before \(3M\) could be minutes or months/],
    [['show', '0123456789'], 1, /has no event 0123456789/],
  ])('%s is refused', async ([args, exitCode, message], { onTestFinished }) => {
    const result = await sandbox({ onFinished: onTestFinished }).panelog(args);
    expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.stringMatching(message) });
  });
});

test.each([60, 80, 140])('the table fits %i columns, with the match in sight', async (width) => {
  const { add, find } = temporaryArchive();
  await add([
    {
      text: '日本語 '.repeat(50),
      body: `${'界'.repeat(90)} needle ${'x'.repeat(90)}`,
      ts,
      cwd: `/${'deep/'.repeat(30)}app`,
    },
  ]);
  const lines = tableLines((await find({ q: 'needle' })).events, width).map((line) =>
    line.map((piece) => piece.text ?? piece).join(''),
  );
  expect(lines.map((line) => textWidth(line) <= width)).toEqual([true, true, true]);
  expect(lines.join('\n')).toMatch(/2026-03-02 14:05 .*\/app .*\n.* needle /);
});

test('Markdown keeps whatever a pane printed as text', () => {
  const random = seededRandom(1);
  const pieces = [
    '`',
    '```',
    '~~~',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '# ',
    ' #',
    '---',
    '<b>',
    '<!--',
    '[a](b)',
    '*',
    '\\',
    'x',
  ];
  const jumble = () => Array.from({ length: random.int(0, 6) }, () => random.pick(pieces)).join('');
  for (let round = 0; round < 500; round++) {
    const kind = random.pick(['command', 'tool', 'reply']);
    const event = { ref: 'r', ts, kind, text: jumble(), body: `${jumble()}x`, cwd: `/${jumble()}` };
    const [heading, facts, ...blocks] = marked.lexer(markdownOf(event)).filter(({ type }) => type !== 'space');
    const context = JSON.stringify(event);
    const isInHeading = heading.tokens[0].type === 'codespan';
    expect([heading.type, heading.tokens.length], context).toEqual(['heading', 1]);
    if (isInHeading) expect(heading.tokens[0].text.trim(), context).toBe(event.text.trim());
    expect(
      facts.tokens.map(({ type }) => type),
      context,
    ).toEqual(['text', 'codespan', 'text', 'codespan']);
    const fenced = isInHeading || kind === 'reply' ? [event.body] : [event.text, event.body];
    const read = blocks.map(({ type, text }) => [type, text.trimEnd()]);
    expect(read, context).toEqual(fenced.map((text) => ['code', text.trimEnd()]));
  }
});
