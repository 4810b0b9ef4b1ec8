import type { LogEvent } from '../protocol/types.ts';

/** Leaves out the output and errors that a command's body also has. */
export function withoutPassages(events: readonly LogEvent[]): LogEvent[] {
  let isUnderCommand = false;
  return events.filter(({ kind }) => {
    if (kind === 'command' || kind === 'prompt') isUnderCommand = kind === 'command';
    return !isUnderCommand || (kind !== 'output' && kind !== 'error');
  });
}
