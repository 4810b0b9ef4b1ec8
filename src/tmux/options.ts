import { runTmux } from './run.ts';

/** Empty when it is unset. */
export function globalOption(socket: string, name: string): Promise<string> {
  return runTmux(socket, [['show-options', '-gqv', name]]);
}

/** Null unsets it. */
export async function setGlobalOption(socket: string, name: string, value: string | null): Promise<void> {
  await runTmux(socket, [value === null ? ['set-option', '-gu', name] : ['set-option', '-g', name, value]]);
}
