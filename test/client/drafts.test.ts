import { expect, test } from 'vitest';
import { Drafts, mismatchOf } from '../../src/client/drafts.ts';

const asking = (id, secret) => ({ pane_id: '%1', question: id ? { id, text: '?', options: [], secret } : null });

function storage() {
  const items = new Map();
  return {
    items,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

test.each([
  ['a', 'b', 'changed'],
  [null, 'b', 'came up'],
  ['a', null, 'has gone'],
])('a draft begun at %s is not for %s, even after more typing and a reload', (begun, now, reason) => {
  const kept = storage();
  const drafts = new Drafts(kept);
  drafts.edit(asking(begun), 'y');
  drafts.edit(asking(now), 'yes');
  const draft = new Drafts(kept).get(asking(now));
  expect(draft.text).toBe('yes');
  expect(mismatchOf(draft, asking(now).question)).toContain(reason);
  expect(mismatchOf(draft, asking(begun).question)).toBeNull();
});

test('a draft that is typed over, emptied or sent all the same is for the question on screen', () => {
  const steps = [
    (drafts) => drafts.edit(asking('b'), 'no'),
    (drafts) => ['', 'y'].map((text) => drafts.edit(asking('b'), text)),
    (drafts) => drafts.readdress(asking('b')),
  ];
  for (const step of steps) {
    const drafts = new Drafts();
    drafts.edit(asking('a'), 'y');
    step(drafts);
    expect(drafts.get(asking('b')).question).toBe('b');
  }
});

test('what is typed while a draft is being sent stays', () => {
  const drafts = new Drafts(storage());
  drafts.edit(asking(null), 'ls');
  const sent = drafts.get(asking(null));
  drafts.edit(asking(null), 'lspwd');
  drafts.markSent('%1', sent);
  expect(drafts.get(asking(null)).text).toBe('pwd');
  expect(drafts.get({ pane_id: '%2', question: null })).toBeNull();
});

test('nothing is stored at a password prompt, and a password goes with its prompt', () => {
  const kept = storage();
  const drafts = new Drafts(kept);
  drafts.edit(asking(null), 'hun');
  drafts.edit(asking('p', true), 'hunter2');
  expect(kept.items.size).toBe(0);
  expect(drafts.get(asking('p', true)).text).toBe('hunter2');
  expect(drafts.get(asking('q', true))).toBeNull();
  expect(drafts.get(asking(null)).text).toBe('hun');
  expect(drafts.get(asking('p', true))).toBeNull();
});
