import { expect, test, vi } from 'vitest';
import { ForgottenFilter } from '../../src/pane/forgetting.ts';
import { Prompts } from '../../src/screen/shell/prompts.ts';

const showing = (...rows) => ({ screen: { rows, width: 80, cursor: { x: 0, y: 0 }, alternate: true } });
const asking = (id, text) => ({
  headline: text,
  question: { id, text, options: [text], descriptions: [text], detail: text },
});

function forgottenUnder(question) {
  const setMarks = vi.fn(async () => {});
  const reader = { feed: { prompts: new Prompts() } };
  return { setMarks, filter: new ForgottenFilter({ may_be_asking: true }, reader, showing(question), { setMarks }) };
}

test('a forgotten question keeps none of its words, though it is recognised late or its selection moves', () => {
  const { filter } = forgottenUnder('Feed the walrus?');
  filter.status({ question: null });
  const logged = filter.event({
    id: 'q',
    kind: 'question',
    text: 'Feed the walrus?',
    meta: { options: ['walrus'] },
  });
  filter.note(showing('Feed the', 'walrus?'));
  const status = filter.status(asking('q-moved', 'Feed the\nwalrus?'));
  const answer = filter.event({ id: 'a', kind: 'answer', text: '1: walrus' });
  expect(JSON.stringify([logged, status, answer])).not.toContain('walrus');
  expect(status.question.id).toBe('q-moved');
});

test('the next question is told in full, and a restart will not take it for a forgotten one', () => {
  const { filter, setMarks } = forgottenUnder('dev@box:~$');
  filter.note(showing('Feed the heron?'));
  const status = asking('q', 'Feed the heron?');
  expect(filter.status(status)).toEqual(status);
  expect(setMarks).toHaveBeenCalledWith({ forgotten: { may_be_asking: false } });
});
