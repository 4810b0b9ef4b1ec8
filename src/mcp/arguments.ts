/** Each message says what is expected and leaves out what was sent, which can be of any length. */
import * as v from 'valibot';

export function textArgument(description: string, most: number) {
  const message = `must be a string of 1 to ${most} characters`;
  return v.pipe(v.string(message), v.minLength(1, message), v.maxLength(most, message), v.description(description));
}

/** A name or cursor of panelog's own making, which goes into a URL. */
export function nameArgument(description: string) {
  return v.pipe(textArgument(description, 400), v.regex(/^\w[!-~]*$/, 'must be a value that an earlier result gave'));
}

export function numberArgument(description: string, least: number, most: number) {
  const message = `must be a whole number from ${least} to ${most}`;
  const limits = [
    v.minValue<number, number, string>(least, message),
    v.maxValue<number, number, string>(most, message),
  ] as const;
  return v.pipe(v.number(message), v.integer(message), ...limits, v.description(description));
}

export function flagArgument(description: string) {
  return v.pipe(v.boolean('must be true or false'), v.description(description));
}

export const paneArgument = textArgument(
  'A pane id from list_panes, such as "%3", or a window name or tmux target',
  200,
);
export const cursorArgument = nameArgument('To page back: the value that the last result gave');
