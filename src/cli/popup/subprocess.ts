import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export interface ProcessOutcome {
  isSuccess: boolean;
  stdout: string;
  stderr: string;
}

/** Detached, so that closing the popup does not cut an action short. */
export async function runToEnd(file: string, args: string[], input = ''): Promise<ProcessOutcome> {
  const child = spawn(file, args, { detached: true });
  // A program that fails before it reads its input says why on stderr.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { isSuccess: code === 0, stdout, stderr };
}
