import { runHook } from '../../hooks/run-hook.ts';

const flag = process.argv.indexOf('--agent');
runHook(flag === -1 ? undefined : process.argv[flag + 1]);
