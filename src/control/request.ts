import * as v from 'valibot';
import { oneLine } from '../text/text.ts';

export const KEYS = ['Escape', 'Tab', 'BTab', 'Up', 'Down', 'Left', 'Right', 'Enter', 'Space', 'BSpace', 'C-c'];
/** The keys that stop a program's work. */
export const INTERRUPTS = ['Escape', 'C-c'];
const MAX_TEXT = 256 * 1024;
const MAX_KEYS = 20;

const word = v.pipe(v.string('must be a string'), v.nonEmpty('is empty'), v.maxLength(200, 'is too long'));

const text = v.pipe(
  v.string('must be a string'),
  v.maxLength(MAX_TEXT, `is longer than ${MAX_TEXT} characters`),
  v.transform((raw) => raw.replace(/\r\n?/g, '\n')),
  // An escape could end the paste, and the terminal acts on the others even inside one.
  v.check((raw) => !/(?![\t\n])\p{Cc}/u.test(raw), 'may hold no control character but tab and newline'),
);

const key = v.pipe(
  word,
  v.transform((name) => KEYS.find((known) => known.toLowerCase() === name.trim().toLowerCase()) ?? name),
  v.picklist(KEYS, ({ input }) => `Unknown key "${oneLine(String(input), 40)}". Use one of ${KEYS.join(', ')}`),
);

const keys = v.pipe(
  v.array(key, 'must be a list of names'),
  v.nonEmpty('is empty'),
  v.maxLength(MAX_KEYS, `may have ${MAX_KEYS} at most`),
);

const option = v.custom<number>(
  (value) => Number.isInteger(value) && Number(value) >= 0,
  'must be a whole number, counted from 0',
);

/** `pass` is what `withPass` issues. */
const common = { request_id: v.optional(word), pass: v.optional(word) };

const addressed = {
  ...common,
  client: v.optional(word),
  question: v.nullish(word),
  no_question: v.nullish(v.boolean('must be true or false')),
};

const typed = v.optional(v.string('must be a string'));

const SENDS = {
  text: v.object({
    ...addressed,
    text,
    enter: v.optional(v.boolean(), true),
    if_typed: v.optional(v.picklist(['replace', 'append'], 'must be "replace" or "append"')),
    typed,
  }),
  keys: v.object({ ...addressed, keys }),
  option: v.object(
    { ...addressed, option, question: word, if_typed: v.optional(v.literal('replace', 'must be "replace"')), typed },
    'is needed with an option',
  ),
};

export const sendSchema = v.pipe(
  v.lazy((body) => {
    const [given, another] = Object.entries(SENDS).filter(([name]) => Object.hasOwn(Object(body), name));
    return given && !another ? given[1] : v.never('Give exactly one of text, keys and option');
  }),
  v.check(({ question, no_question }) => !(question && no_question), 'Give question or no_question, not both'),
);
export const probeSchema = v.object(common, 'The body must be an object');
export const resumeSchema = v.object({ ...common, agent: word, id: word }, 'Give the agent and the id');

export type Intent = v.InferOutput<typeof probeSchema>;
export type TextIntent = v.InferOutput<typeof SENDS.text>;
export type KeysIntent = v.InferOutput<typeof SENDS.keys>;
export type OptionIntent = v.InferOutput<typeof SENDS.option>;
export type TypedPolicy = Pick<TextIntent, 'if_typed' | 'typed'>;
export type SendIntent = v.InferOutput<typeof sendSchema>;
export type ResumeIntent = v.InferOutput<typeof resumeSchema>;
