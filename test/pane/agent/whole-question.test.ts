import { expect, test } from 'vitest';
import { OpenDialog } from '../../../src/pane/agent/open-dialog.ts';
import { pendingCall, wholeCall } from '../../../src/pane/agent/whole-question.ts';
import { screenOf } from '../../screen/agent/draw.ts';

const SCREEN = screenOf(['']);
const lines = (name, from, to) => Array.from({ length: to - from }, (_, n) => `rm -r ${name}/part-${from + n}`);
const call = (id, command) =>
  pendingCall(wholeCall({ id, text: `$ ${command.slice(0, 497)}…`, body: `$ ${command}\n` }));
const dialogOf = (about, more = {}) => ({
  kind: 'menu',
  text: ['Do you want to proceed?', ...about].join('\n'),
  options: ['Yes', 'No'],
  selected: 0,
  ...more,
});
const opened = (dialog) => new OpenDialog('q', dialog, 0, SCREEN, [], false);

test('a long request that is all on screen is given whole', () => {
  const about = lines('cache', 0, 40);
  expect(opened(dialogOf(about)).question).toMatchObject({ detail: about.join('\n'), words: 'none' });
  expect(opened(dialogOf(about)).question.incomplete).toBeUndefined();
});

test('a request that is cut is completed from the one call that fits it, or says that it is cut', () => {
  const shown = dialogOf(['... first 50 lines hidden ...', ...lines('cache', 50, 60), 'A rule says to ask.'], {
    isCut: true,
  });
  const [cache, src] = ['cache', 'src'].map((name) => lines(name, 0, 60).join('\n'));
  const questionWith = (...calls) => {
    const open = opened(shown);
    open.noteCalls(calls);
    return open.question;
  };

  expect(questionWith(call('a', src), call('b', cache))).toMatchObject({
    id: 'q',
    detail: `$ ${cache}\nA rule says to ask.`,
  });
  expect(questionWith(call('b', cache)).incomplete).toBeUndefined();
  for (const calls of [[], [call('a', src)], [call('a', `ls\n${cache}`), call('b', cache)]]) {
    expect(questionWith(...calls).incomplete).toBe(true);
  }
});

test('an edit that the dialog only names is shown from the patch for that file', () => {
  const open = opened(dialogOf(['Destination: /srv/tea/pot.ts'], { isCut: true, unshownFile: 'pot.ts' }));
  const texts = ['$ cat pot.ts', '*** Update File: cup.ts\n-a\n+b', '*** Update File: pot.ts\n-c\n+d'];
  open.noteCalls(texts.map((text, id) => pendingCall({ id, text })));
  expect(open.question.detail).toBe(`${texts[2]}\nDestination: /srv/tea/pot.ts`);
});

test('another call behind a dialog that looks the same is another question', () => {
  const command = lines('cache', 0, 60).join('\n');
  const open = opened(dialogOf(lines('cache', 50, 60), { isCut: true }));
  open.noteCalls([call('a', command)]);
  open.noteCalls([call('b', `rm -r src\n${command}`)]);
  expect(open.question.id).not.toBe('q');
});

test('a request that is cut again elsewhere is not answered, and keeps its id only if all of it was given', () => {
  const command = lines('cache', 0, 60).join('\n');
  const cutAt = (from, more = []) =>
    dialogOf([`... first ${from} lines hidden ...`, ...lines('cache', from, 60), ...more], { isCut: true });
  const idAfter = (dialog, calls) => {
    const open = opened(cutAt(53));
    open.noteCalls(calls);
    expect(open.update(dialog, SCREEN, 1200)).toBe(true);
    return open.question.id;
  };

  expect(idAfter(cutAt(45), [call('a', command)])).toBe('q');
  expect(idAfter(cutAt(45), [])).not.toBe('q');
  expect(idAfter(cutAt(45, ['rm -r src']), [call('a', command)])).not.toBe('q');
});

test('a diff that is drawn from its start and then folded is one question, under a new id', () => {
  const folded = (heading) => dialogOf([heading, '... first 50 lines hidden ...', '51 + hot'], { isCut: true });
  const open = opened(dialogOf(['Edit a', '1 - cold']));
  expect(open.update(folded('Edit b'), SCREEN, 1200)).toBe(false);
  expect(open.update(folded('Edit a'), SCREEN, 1200)).toBe(true);
  expect(open.question.id).not.toBe('q');
});

test('a dialog under a line of the next frame may be on its way out', () => {
  const open = opened(dialogOf(['rm -r build']));
  expect(open.mayHaveLeft(dialogOf(['Ran a command', 'rm -r build'], { top: 9 }), SCREEN)).toBe(true);
  expect(open.mayHaveLeft(dialogOf(['rm -r src'], { top: 9 }), SCREEN)).toBe(false);
});

test('a command with the same letters, one that has grown, and one that came with a resize are other questions', () => {
  expect(opened(dialogOf(['rm -r build'])).update(dialogOf(['rm -r build/*']), SCREEN, 5000)).toBe(false);
  for (const [command, screen] of [
    ['rm -r build src', SCREEN],
    ['rm -r src', { ...SCREEN, width: 60 }],
  ]) {
    const open = opened(dialogOf(['rm -r build']));
    open.update(dialogOf([command]), screen, 100);
    expect(open.question.id).not.toBe('q');
  }
});
