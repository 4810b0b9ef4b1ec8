import { oneLine } from '../text/text.ts';
import { UsageError } from './command.ts';

/** The index of the option that `choice` names: by its number from 1, its label, or a start that only one label has. */
export function optionNamed(choice: string, options: string[]): number {
  const wanted = comparable(choice);
  const number = Number(/^(\d+)\.?$/.exec(wanted)?.[1]);
  if (number >= 1 && number <= options.length) return number - 1;

  // In `[y,n,j,J]` the case tells two answers apart.
  const tests = [
    (label: string) => oneLine(label) === oneLine(choice),
    (label: string) => comparable(label) === wanted,
    (label: string) => wanted !== '' && Number.isNaN(number) && comparable(label).startsWith(wanted),
  ];
  const matches = tests.map((test) => options.flatMap((label, index) => (test(label) ? index : [])));
  const [index, another] = matches.find(({ length }) => length > 0) ?? [];
  if (index !== undefined && another === undefined) return index;

  if (options.length === 0) throw new UsageError('This question has no options. Answer it with --text.');
  const fault = index === undefined ? 'is none' : 'could be several';
  const listed = options.map((label, at) => `\n  ${at + 1}. ${oneLine(label)}`).join('');
  throw new UsageError(`"${oneLine(choice)}" ${fault} of the options:${listed}`);
}

function comparable(text: string): string {
  return oneLine(text).toLowerCase();
}
