import type { Step, Time } from './steps.ts';

const CALL_ID = 'shell-mode';

/** A command that the user ran with `!`, as Claude Code and Kimi record it: one message in, and one out. */
export function shellModeSteps(text: string, key: string | undefined, time: Time): Step[] {
  if (text.startsWith('<bash-input>')) {
    return [
      { type: 'call', key, callId: CALL_ID, time, name: 'shell', input: { command: tagged(text, 'bash-input') } },
    ];
  }
  const output = [tagged(text, 'bash-stdout'), tagged(text, 'bash-stderr')].filter(Boolean).join('\n');
  return [{ type: 'result', callId: CALL_ID, time, output }];
}

export function tagged(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? '' : text.slice(start + tag.length + 2, end).trim();
}
