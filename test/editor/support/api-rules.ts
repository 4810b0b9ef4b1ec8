import { expect } from 'vitest';

/** The API's rules for the `messages` of a request, without the editor's own model. Only PNGs are measured. */
export function expectAcceptable(sent) {
  const messages = [];
  for (const { role, content } of sent) {
    const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    expect(blocks).not.toEqual([]);
    if (messages.at(-1)?.role === role) messages.at(-1).blocks.push(...blocks);
    else messages.push({ role, blocks: [...blocks] });
  }
  const inner = (block) => (Array.isArray(block.content) ? block.content : []);
  const all = messages.flatMap(({ blocks }) => blocks).flatMap((block) => [block, ...inner(block)]);
  const ofType = (type, blocks = all) => blocks.filter((block) => block.type === type);

  expect(JSON.stringify(sent)).not.toMatch(/\\ud[89a-f]/);
  for (const { type } of all) expect(type).toMatch(/^(text|image|document|thinking|tool_use|tool_result)$/);
  for (const { text } of ofType('text')) expect(text.trim()).not.toBe('');
  for (const { thinking, signature } of ofType('thinking')) {
    expect([typeof thinking, Boolean(signature)]).toEqual(['string', true]);
  }

  const images = ofType('image');
  expect(images.length).toBeLessThanOrEqual(100);
  for (const { source } of images) {
    const bytes = Buffer.from(source.data, 'base64');
    expect([source.media_type, bytes.includes('IEND')]).toEqual(['image/png', true]);
    expect(Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20))).toBeLessThanOrEqual(
      images.length > 20 ? 2000 : 8000,
    );
  }
  const pdfs = ofType('document').map(({ source }) => atob(source.data));
  for (const text of pdfs) expect(text).toMatch(/^%PDF-(?![\s\S]*Encrypt)/);
  expect(pdfs.reduce((pages, text) => pages + Number(/(\d+) \/Type \/Pages/.exec(text)[1]), 0)).toBeLessThanOrEqual(
    100,
  );

  const calls = ofType('tool_use');
  expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length);
  for (const { id, name, input } of calls) {
    expect([/^[\w-]+$/.test(id), /^.{1,200}$/.test(name), input?.constructor]).toEqual([true, true, Object]);
  }
  for (const block of ofType('tool_result')) {
    expect(block.content.length).toBeGreaterThanOrEqual(block.is_error ? 1 : 0);
    if (block.is_error) expect(inner(block)).toEqual(ofType('text', inner(block)));
  }
  for (const [index, { role, blocks }] of messages.entries()) {
    if (role === 'assistant') expect(ofType('image', blocks)).toEqual([]);
    const asked = ofType('tool_use', messages[index - 1]?.blocks ?? []).map(({ id }) => id);
    expect(
      blocks
        .slice(0, asked.length)
        .map(({ tool_use_id }) => tool_use_id)
        .sort(),
    ).toEqual(asked.sort());
    expect(ofType('tool_result', blocks)).toHaveLength(asked.length);
  }
}
