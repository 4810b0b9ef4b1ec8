import { randomBytes } from 'node:crypto';

/**
 * Window names, titles and paths can hold any character, so fields are parted by text that no pane can guess. It starts
 * with a digit, so that it makes no variable of a `$` before it.
 */
const NONCE = `0${randomBytes(6).toString('hex')}`;
const FIELD = `${NONCE}|`;
const RECORD = `${NONCE}<`;
const RECORD_END = `${NONCE}>`;
/** tmux 3.4 prints a backslash before whatever looks like a variable. This first field shows whether it has. */
const VARIABLE = '$v';
const ESCAPED_VARIABLE = /\\(?=\$[A-Za-z_{])/g;

export type Fields<Name extends string> = Record<Name, string>;

/** A quoted tmux format that prints these variables as one record. */
export function recordFormat(names: readonly string[]): string {
  return `'${RECORD}${[VARIABLE, ...names.map((name) => `#{${name}}`)].join(FIELD)}${RECORD_END}'`;
}

/** Every record in some output, with whatever was printed between it and the next. */
export function parseRecords(output: string): { values: string[]; trailing: string }[] {
  return output
    .split(RECORD)
    .slice(1)
    .map((record) => {
      const end = record.indexOf(RECORD_END);
      const printed = record.slice(0, end);
      const [, ...values] = (printed.startsWith(VARIABLE) ? printed : printed.replace(ESCAPED_VARIABLE, '')).split(
        FIELD,
      );
      return { values, trailing: record.slice(end + `${RECORD_END}\n`.length) };
    });
}

export function nameFields<Name extends string>(names: readonly Name[], values: readonly string[]): Fields<Name> {
  const fields = {} as Fields<Name>;
  for (const [index, name] of names.entries()) fields[name] = values[index] ?? '';
  return fields;
}
