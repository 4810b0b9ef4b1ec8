import { appendFileSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAX_READ_BYTES } from '../../src/hooks/prompt-file.ts';
import { PromptHistory } from '../../src/hooks/prompt-history.ts';
import { seededRandom } from '../support/random.ts';
import { sandbox } from '../support/sandbox.ts';

const MINUTE = 60_000;
const from = (source) => (id, ts, text) => ({ source, id, ts, text });
const [hook, transcript, screen] = ['hook', 'transcript', 'screen'].map(from);
const numbered = (first, count) =>
  Array.from({ length: count }, (_, index) => hook(`h${first + index}`, first + index, `prompt ${first + index}`));
const line = (id, text) => `${JSON.stringify({ v: 1, id, ts: 1, source: 'hook', text })}\n`;
const previews = async (history) => (await history.list()).map(({ preview }) => preview);

function newHistory() {
  const path = join(sandbox().folder, 'prompts/0.jsonl');
  return { path, history: new PromptHistory(path) };
}

describe('the file', () => {
  test('is empty while missing, and private once written', async () => {
    const { path, history } = newHistory();
    expect(await history.list()).toEqual([]);
    await history.record([hook('a', 1, ' '), hook('b', 2, '<agent-message>hi</agent-message>'), hook('c', 3, 'real')]);
    expect(JSON.parse(readFileSync(path, 'utf8'))).toMatchObject({ v: 1, ts: 3, text: 'real' });
    expect([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777]).toEqual([0o600, 0o700]);
  });

  test('gives two prompts of one millisecond their own ids', async () => {
    const { history } = newHistory();
    await history.record([hook('a', 5, 'one\ntwo'), hook('b', 5, 'three')]);
    const opened = await Promise.all((await history.list()).map(({ id }) => history.open(id)));
    expect(opened).toMatchObject([{ text: 'three' }, { text: 'one\ntwo', redacted: false }]);
    expect(await history.open('unknown')).toBeNull();
  });

  test('holds no secret, and says when one was taken out', async () => {
    const { path, history } = newHistory();
    await history.record([transcript('a', 1, 'deploy with API_TOKEN=hunter2')]);
    const [{ id }] = await history.list();
    expect(await history.open(id)).toMatchObject({ text: 'deploy with API_TOKEN=[redacted]', redacted: true });
    expect(readFileSync(path, 'utf8')).not.toContain('hunter2');
  });

  test('survives malformed lines and a torn end', async () => {
    const { path, history } = newHistory();
    await history.record([hook('a', 1, 'before')]);
    appendFileSync(path, 'junk\nnull\n{"v":1,"text":7}\n\n{"v":1,"id":"x","te');
    await history.record([hook('b', 2, 'after')]);
    expect(await previews(history)).toEqual(['after', 'before']);
  });

  test('cut at any byte keeps its whole lines and takes the next prompt', async () => {
    const random = seededRandom(4);
    const { path, history } = newHistory();
    await history.record(numbered(1, 5).map((prompt) => ({ ...prompt, text: `語 ${prompt.text}` })));
    const whole = readFileSync(path);
    for (let round = 0; round < 20; round++) {
      const kept = whole.subarray(0, random.int(0, whole.length));
      writeFileSync(path, kept);
      await history.record([hook('next', 9, 'next')]);
      expect(await history.list()).toHaveLength(kept.toString().split('}').length);
    }
  });

  test('is compacted only when real entries exceed the cap', async () => {
    const { path, history } = newHistory();
    await history.record(numbered(1, 199));
    appendFileSync(path, line('s', '<task-notification>done</task-notification>').repeat(50));
    const { ino } = statSync(path);
    await history.record(numbered(200, 1));
    expect(statSync(path).ino).toBe(ino);
    expect(await history.list()).toHaveLength(200);

    await history.record(numbered(201, 1));
    expect(statSync(path).ino).not.toBe(ino);
    expect(readFileSync(path, 'utf8').trim().split('\n')).toHaveLength(200);
    const kept = await previews(history);
    expect([kept[0], kept.at(-1)]).toEqual(['prompt 201', 'prompt 2']);
  });

  test('is read from its tail when oversized', async () => {
    const { path, history } = newHistory();
    await history.record([hook('a', 1, 'out of reach')]);
    truncateSync(path, MAX_READ_BYTES + 100);
    appendFileSync(path, `\n${line('b', 'in reach')}`);
    expect(await previews(history)).toEqual(['in reach']);
  });

  test('is not written through a symbolic link', async () => {
    const { path, history } = newHistory();
    await history.record([hook('a', 1, 'first')]);
    symlinkSync(path, `${path}.link`);
    await expect(new PromptHistory(`${path}.link`).record([hook('b', 2, 'second')])).rejects.toThrow('ELOOP');
  });
});

describe('each prompt once', () => {
  const LONG = 'Explain how the total\nis worked out, step by step';

  test.each([
    ['a hook registered twice', [hook('p', 0, 'go'), hook('p', 6000, 'go')], ['go']],
    ['two prompts queued in one turn', [hook('p', 0, 'go'), hook('p', 9, 'also')], ['also', 'go']],
    ['a real repeat', [hook('p', 0, 'go'), hook('q', 9, 'go')], ['go', 'go']],
    ['hook, then transcript', [hook('p', 0, 'go'), transcript('t', 5 * MINUTE, 'go')], ['go']],
    ['transcript, then hook', [transcript('t', 0, 'go'), hook('p', 40, 'go')], ['go']],
    [
      'a repeat that both saw',
      [hook('p', 0, 'go'), transcript('t', 1, 'go'), transcript('u', 9, 'go'), hook('q', 10, 'go')],
      ['go', 'go'],
    ],
    [
      'a repeat within one turn',
      [hook('p', 0, 'go'), hook('p', 9, 'go'), transcript('t', 1, 'go'), transcript('u', 10, 'go')],
      ['go', 'go'],
    ],
    ['the same words another day', [hook('p', 0, 'go'), transcript('t', 1440 * MINUTE, 'go')], ['go', 'go']],
    ['one id in two conversations', [transcript('1', 0, 'go'), transcript('1', 9, 'go')], ['go', 'go']],
    ['a longer prompt that starts the same', [screen('s', 0, 'go'), transcript('t', 9, 'go on')], ['go on', 'go']],
    ['a screen that cut it', [screen('s', 5, 'Explain how the to tal…'), transcript('t', 0, LONG)], [LONG]],
    ['a screen that folded a paste', [hook('p', 0, LONG), screen('s', 5, '[Pasted text #1 +2 lines]')], [LONG]],
    ['an undated screen, bound late', [screen('s', null, 'go'), transcript('t', 0, 'go')], ['go']],
    ['all three', [screen('s', 5, 'go'), hook('p', 0, 'go'), transcript('t', 1, 'go')], ['go']],
  ])('%s, also when told again after a restart', async (_, sightings, expected) => {
    const { path, history } = newHistory();
    for (const sighting of sightings) await history.record([sighting]);
    const listed = await history.list();
    const texts = await Promise.all(listed.map(async ({ id }) => (await history.open(id)).text));
    expect(texts).toEqual(expected);

    await history.record(sightings);
    await new PromptHistory(path).record(sightings);
    expect(await history.list()).toEqual(listed);
  });

  test('a screen read afresh after a restart, with new ids and no times', async () => {
    const { path, history } = newHistory();
    await history.record([screen('a', 1, 'go'), screen('b', 2, 'go')]);
    await new PromptHistory(path).record([screen('c', null, 'go'), screen('d', null, 'go'), screen('e', 9, 'go')]);
    expect(await previews(history)).toEqual(['go', 'go', 'go']);
  });

  test('prompts that compaction dropped do not come back', async () => {
    const { history } = newHistory();
    await history.record(numbered(1, 250));
    const listed = await history.list();
    await history.record(numbered(1, 250));
    expect(await history.list()).toEqual(listed);
  });
});
