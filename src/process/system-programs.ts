import { execFile } from 'node:child_process';

const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** The system's own programs come first, since others of the same name take other flags. Dates are in English. */
export function systemEnvironment(): NodeJS.ProcessEnv {
  const { PATH, LANG, TZ } = process.env;
  return { PATH: `/bin:/usr/bin:/usr/sbin:${PATH}`, LANG: LANG || 'en_US.UTF-8', LC_TIME: 'C', TZ };
}

/** Whatever `ps` or `lsof` prints. Both fail when one of the processes asked for has gone, and still print the rest. */
export function askSystem(program: 'ps' | 'lsof', args: string[]): Promise<string> {
  const options = { env: systemEnvironment(), timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  return new Promise((resolve) => execFile(program, args, options, (_, stdout) => resolve(stdout)));
}
