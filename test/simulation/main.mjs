import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { bundleSimulator } from './bundle.mjs';

// The workers leave no core for the optimising compiler, and in a run this short inlining costs more than it saves.
setFlagsFromString('--no-turbo-inlining');

await import(await bundleSimulator(join(import.meta.dirname, '../../.cache/simulation.mjs')));
