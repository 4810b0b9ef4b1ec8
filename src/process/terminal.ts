import { execFile } from 'node:child_process';
import { hasNoOtherInput, readInputWait } from './input-wait.ts';
import { systemEnvironment } from './system-programs.ts';
import type { ForegroundProcess, TerminalModes, TerminalState } from './table.ts';

const STTY_TIMEOUT_MS = 2000;

/** Looks at a terminal without changing it. Only `/proc` tells what its programs wait for. */
export async function readTerminal(tty: string, members: readonly ForegroundProcess[]): Promise<TerminalState> {
  const hasProc = process.platform === 'linux';
  const input = hasProc ? readInputWait(tty, members) : 'unknown';
  const modes = input === 'none' ? null : await readModes(tty);
  return { input, modes, hasNoOtherInput: hasProc && modes?.readsLines === false && hasNoOtherInput(members) };
}

/** Node has no call that reads the modes. */
export function readModes(tty: string): Promise<TerminalModes | null> {
  const args = [process.platform === 'darwin' ? '-f' : '-F', tty, '-a'];
  return new Promise((resolve) => {
    execFile('stty', args, { env: systemEnvironment(), timeout: STTY_TIMEOUT_MS }, (error, settings) => {
      resolve(error ? null : parseModes(settings));
    });
  });
}

function parseModes(settings: string): TerminalModes {
  const flags = new Set(settings.split(/\s+/));
  return {
    readsLines: flags.has('icanon'),
    echoes: flags.has('echo'),
    mergesReturn: flags.has('icrnl') && !flags.has('inlcr'),
  };
}
