import { expect, test } from 'vitest';
import { CONTENT } from '../../src/editor/model/content.ts';
import { ParsedTranscript } from '../../src/editor/model/transcript.ts';
import { applyEdits, removeEntry, setValue } from '../../src/editor/plan/edits.ts';
import { Protection } from '../../src/editor/plan/protection.ts';
import { validate } from '../../src/editor/plan/validate.ts';
import { bash, conversation, thinking } from './support/conversation.ts';

const before = ParsedTranscript.read(
  conversation()
    .reply([thinking('Hmm.')])
    .use(bash('ls'))
    .end().bytes,
);
const [prompt, thought, call, result] = before.entries;

test.for([
  ['remove protected line 1', removeEntry(prompt)],
  ['alter the prompt on line 1', setValue(prompt, CONTENT, 'Other')],
  ['alter the thinking on line 2', setValue(thought, [...CONTENT, 0, 'signature'], '')],
  ['orphan the result on line 4', removeEntry(call)],
  ['leave the call on line 3 unanswered', removeEntry(result)],
  ['leave line 3 without its parent', setValue(call, ['parentUuid'], 'lost')],
  ['cut line 1 off from the conversation', setValue(call, ['parentUuid'], null)],
  ['leave line 3 malformed', { kind: 'replace', entry: call, lines: [Buffer.from('{\n')] }],
])('a plan that would %s is refused', ([harm, edit]) => {
  expect(() => validate(before, applyEdits(before, [{ edits: [edit] }]), new Protection(before))).toThrow(harm);
});
