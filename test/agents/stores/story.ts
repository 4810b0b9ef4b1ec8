import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export const START = Date.parse('2026-03-01T10:00:00Z');

/** One of each beat. Every store writer tells it in its agent's own format, one second a beat. */
export const STORY = [
  { injected: 'Today is Sunday.' },
  { prompt: 'Why is the kettle slow?\n沸くのが遅い 🫖' },
  { reply: 'I will **time** it.' },
  { shell: 'sh boil.sh', output: 'warming\ntoo slow', exit: 3 },
  { edit: 'kettle.js', before: 'watts = 200', after: 'watts = 2000\nlid = true' },
  { question: 'Which tea?', options: ['Assam', 'Sencha'], answer: 'Sencha' },
  { reply: 'It boils in a minute now.' },
  { injected: 'A background task ended.' },
  { prompt: 'Thanks' },
];

export function iso(time) {
  return new Date(time).toISOString();
}

function jsonLines(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function writeFile(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

export function appendLines(path, records) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, jsonLines(records));
}

export function diffOf({ before, after }) {
  return [`-${before}`, ...after.split('\n').map((line) => `+${line}`)];
}

export function questionsOf({ question, options }) {
  return [{ question, options: options.map((label) => ({ label, description: '' })) }];
}
